"""Reading what is new and refreshing the proposals: what `serve`, `discover` and the hooks' worker all do."""

from detection.models import Proposal
from detection.refresh import refresh
from ingest import clock
from ingest.config import load_config
from ingest.lock import ingest_lock
from ingest.models import Source, Tombstone
from ingest.pipeline import ingest
from ingest.privacy.tombstones import is_in_step
from ingest.progress import IngestReport, Progress, no_progress
from ingest.recency import latest_parts
from ingest.search import update_index
from ingest.sources import in_config_folders
from skilldash.backups import keep_backup
from skilldash.review.deferrals import wake_deferred
from skilldash.serving.standby import standby


def update(progress: Progress = no_progress) -> IngestReport:
    report = read_new(progress)
    refresh(clock.now(), progress)
    keep_backup(clock.now())
    return report


def preview(progress: Progress = no_progress) -> IngestReport:
    """Before the first reading of a long history: read and mine its latest part, until there is a proposal to show.

    Not where anything has been forgotten: only all of a history tells a forgotten session from its forks.
    """
    report, config = IngestReport(), load_config()
    if not config.enabled or Source.objects.exists() or Tombstone.objects.exists() or not is_in_step():
        return report
    for names in latest_parts(in_config_folders(config, IngestReport()).transcripts):
        report.warnings += ingest(progress=progress, only=names).warnings
        standby.refresh(clock.now(), progress)
        if Proposal.objects.filter(state=Proposal.State.PENDING).exists():
            break
    return report


def read_new(progress: Progress = no_progress) -> IngestReport:
    with ingest_lock():
        report = ingest(progress=progress)
        update_index()
        wake_deferred(clock.now())
        keep_backup(clock.now())
    return report
