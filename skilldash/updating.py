"""Reading what is new and refreshing the proposals: what `serve`, `discover` and the hooks' worker all do."""

from detection.refresh import refresh
from ingest import clock
from ingest.lock import ingest_lock
from ingest.pipeline import ingest
from ingest.progress import IngestReport, Progress, no_progress
from ingest.search import update_index
from skilldash.backups import keep_backup
from skilldash.review.deferrals import wake_deferred


def update(progress: Progress = no_progress) -> IngestReport:
    report = read_new(progress)
    refresh(clock.now(), progress)
    keep_backup(clock.now())
    return report


def read_new(progress: Progress = no_progress) -> IngestReport:
    with ingest_lock():
        report = ingest(progress=progress)
        update_index()
        wake_deferred(clock.now())
        keep_backup(clock.now())
    return report
