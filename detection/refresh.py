"""Bringing patterns and proposals up to date with the observations."""

from detection.models import LastRefresh, MinedProject, Proposal, StoredPattern, ViewedCandidate
from detection.notices import write_notices
from detection.observations import Observations, checksum, code_version
from ingest import clock, installed
from ingest.config import load_config
from ingest.lock import ingest_lock
from ingest.progress import Progress, no_progress


def refresh(now: int, progress: Progress = no_progress, *, force: bool = False) -> None:
    """Does nothing unless sessions, labels, installed files, settings, decisions or the date have changed.

    `force` first throws away all that earlier refreshes have kept, apart from the proposals.
    """
    with ingest_lock():
        if force:
            discard_mined()
        observations = Observations(load_config(), now, progress)
        last = LastRefresh.objects.first() or LastRefresh()
        signatures = {str(id): signature for id, signature in observations.signatures.items()}
        files = installed.signature(project.path for project in observations.projects.values())
        stamp = checksum(signatures, files, observations.config, clock.local_date(now), code_version(), _decisions())
        if stamp == last.stamp:
            return
        observations.changed = {int(id) for id, _ in signatures.items() ^ last.projects.items()}
        _refresh_all(observations)
        write_notices()
        LastRefresh.objects.update_or_create(id=1, defaults={"stamp": stamp, "projects": signatures})


def discard_mined() -> None:
    for model in (LastRefresh, MinedProject, StoredPattern, ViewedCandidate):
        model.objects.all().delete()


def invalidate() -> None:
    """Make the next refresh run although nothing that it watches has changed. Nothing is mined again."""
    LastRefresh.objects.update(stamp="")


def _decisions() -> list[tuple[str, str]]:
    return list(Proposal.objects.exclude(state=Proposal.State.PENDING).order_by("id").values_list("id", "state"))


def _refresh_all(observations: Observations) -> None:
    """Imported here, since most refreshes find nothing to do."""
    from detection.candidates.refreshing import refresh_candidates
    from detection.composition.proposals import refresh_agents
    from detection.effect.refreshing import refresh_effects
    from detection.refinement.proposals import refresh_refinements

    refresh_candidates(observations)
    refresh_refinements(observations)
    refresh_agents(observations)
    refresh_effects(observations)
