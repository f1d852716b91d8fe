"""Counting a proposal's opportunities in the stored sessions, reading only those that have changed."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from detection.effect.accepted import aim_of
from detection.effect.comparing import compare
from detection.effect.matching import Turns
from detection.effect.measuring import learn, sides_of, turns_of
from detection.effect.progress import Counted, Progress, decode_progress
from detection.effect.reach import Reach
from detection.effect.results import Comparison
from detection.models import Proposal
from detection.observations import checksum
from ingest.history import stream_sessions
from ingest.models import Label, Session
from ingest.privacy.loss import among

_SHARED = 8  # Sessions. More than are live at once; a whole history would fill the memory.


@dataclass
class Reader:
    """Reads a live session once for all the proposals that it concerns."""

    kept: dict[str, list[Turns]] = field(default_factory=dict)

    def read(self, ids: Collection[str]) -> Iterator[Turns]:
        if len(ids) > _SHARED:
            yield from _load(ids)
            return
        for id in ids:
            if id not in self.kept:
                self.kept[id] = list(_load([id]))
            yield from self.kept[id]


def count(proposal: Proposal, reach: Reach, stored: bytes | memoryview, version: str, reader: Reader) -> Progress:
    """A session that was open at the acceptance goes on growing. That teaches the matcher nothing new."""
    accepted_at = proposal.decided_at or 0
    labels = Label.objects.filter(session__in=among(reach.sessions)).order_by("uuid").values_list("uuid", "kind")
    basis = checksum(accepted_at, reach.earlier, list(labels), version)
    loaded: list[Turns] = []
    if not (progress := decode_progress(stored, basis)):
        loaded = list(_load(reach.earlier))
        progress = Progress(basis, learn(aim_of(proposal, loaded), loaded, accepted_at))
    known = progress.sessions
    changed = {
        id for id, digested_at in reach.sessions.items() if id not in known or known[id].digested_at != digested_at
    }
    progress.sessions = {id: Counted(at) if id in changed else known[id] for id, at in reach.sessions.items()}
    for sessions in (loaded, reader.read(changed - {turns[0].session.id for turns in loaded})):
        for turns in sessions:
            counted = progress.sessions[turns[0].session.id]
            counted.before, counted.after = sides_of(progress.matcher, turns, accepted_at)
    return progress


def result_of(progress: Progress) -> Comparison:
    before = [each for counted in progress.sessions.values() for each in counted.before]
    after = [each for counted in progress.sessions.values() for each in counted.after]
    return compare(before, after, progress.matcher.question)


def _load(ids: Collection[str]) -> Iterator[Turns]:
    for session in stream_sessions(Session.objects.filter(id__in=among(ids))) if ids else ():
        yield from turns_of([session])
