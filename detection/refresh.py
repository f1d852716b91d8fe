"""Bringing patterns and proposals up to date with the observations."""

from typing import TYPE_CHECKING

from detection.agents_in_use import known_clients
from detection.models import LastRefresh, Proposal
from detection.notices import write_notices
from detection.observations import Observations, checksum, code_version
from ingest import clock, installed
from ingest.config import load_config
from ingest.lock import ingest_lock
from ingest.models import Session
from ingest.progress import Progress, no_progress

if TYPE_CHECKING:
    from detection.candidates.mined import Mining


def refresh(now: int, progress: Progress = no_progress) -> None:
    """Does nothing unless sessions, labels, installed files, settings, decisions or the date have changed.

    Mining can take a minute, so it is done before the lock is taken: ingestion goes on meanwhile.
    """
    seen = Observations(load_config(), now, progress, decided=frozenset(id for id, _ in decisions()))
    stamp, last = _stamp(seen), LastRefresh.objects.get_or_create(id=1)[0]
    if stamp == last.stamp:
        return
    from detection.candidates.mined import mine

    session_ids = _session_ids()
    mining = mine(seen)
    with ingest_lock():
        if not LastRefresh.objects.filter(stamp=last.stamp).exists() or not session_ids <= _session_ids():
            refresh(now, progress)  # Another refresh came first, or what was mined has been forgotten since.
            return
        observations = seen.renewed()
        signatures = {str(id): signature for id, signature in observations.signatures.items()}
        observations.changed = {int(id) for id, _ in signatures.items() ^ last.projects.items()}
        _refresh_all(observations, mining)
        write_notices()
        LastRefresh.objects.update(stamp=stamp, projects=signatures)


def is_due(now: int) -> bool:
    return not LastRefresh.objects.filter(stamp=_stamp(Observations(load_config(), now))).exists()


def invalidate() -> None:
    """Make the next refresh run although nothing that it watches has changed. Nothing is mined again."""
    LastRefresh.objects.update(stamp="")


def _stamp(observations: Observations) -> str:
    files = installed.signature([project.path for project in observations.projects.values()], known_clients())
    today = clock.local_date(observations.now)
    return checksum(observations.signatures, files, observations.config, today, code_version(), decisions())


def _session_ids() -> set[str]:
    return set(Session.objects.listed().values_list("id", flat=True))


def decisions() -> list[tuple[str, str]]:
    return list(Proposal.objects.exclude(state=Proposal.State.PENDING).order_by("id").values_list("id", "state"))


def _refresh_all(observations: Observations, mining: "Mining") -> None:
    """Imported here, since most refreshes find nothing to do."""
    from detection.candidates.refreshing import refresh_candidates
    from detection.composition.proposals import refresh_agents
    from detection.effect.refreshing import refresh_effects
    from detection.guards.proposals import refresh_guards
    from detection.refinement.proposals import refresh_refinements
    from detection.repairs.proposals import refresh_repairs

    refresh_refinements(observations)  # First: what these mend needs no candidate.
    refresh_candidates(observations, mining)
    refresh_repairs(observations)
    refresh_agents(observations)
    refresh_guards(observations)
    refresh_effects(observations)
