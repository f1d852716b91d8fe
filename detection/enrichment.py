"""Adding to a pattern what its sessions have in common."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from statistics import median

from msgspec.structs import replace

from detection.evidence.corpus import Corpus
from detection.evidence.paths import in_project
from detection.patterns import Context, Kind, Pattern
from ingest.analysis.outcomes import has_unknown_result
from ingest.clock import MINUTE
from ingest.timeline import SessionData

_MOST = 0.7
_SAMPLE = 30  # The latest turns stand for the rest.


class Enricher:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.sessions = {session.id: session for session in corpus.sessions}
        self.starts = [session.started_at for session in corpus.sessions]
        self.paths = {session.project_id: session.project_path for session in corpus.sessions}
        self.unknown = {key for key, episode in corpus.by_turn.items() if has_unknown_result(episode.turn)}
        self.contexts: dict[tuple[str, ...], Context] = {}

    def enrich(self, pattern: Pattern) -> None:
        pattern.occurrences.sort(key=lambda each: each.at)
        pattern.project_id = Counter(each.project_id for each in pattern.occurrences).most_common(1)[0][0]
        pattern.project_path = self.paths[pattern.project_id]
        pattern.out_of = self.corpus.size
        pattern.since = len(self.starts) - bisect_right(self.starts, pattern.last_seen)
        pattern.context = self._context(pattern)

    def _context(self, pattern: Pattern) -> Context:
        latest = pattern.occurrences[-_SAMPLE:]
        ids = tuple(dict.fromkeys(each.session_id for each in latest))
        if ids not in self.contexts:
            self.contexts[ids] = _shared_by([self.sessions[id] for id in ids])
        shared = self.contexts[ids]
        turns = [episode.turn for episode in self.corpus.episodes_at(latest)]
        return replace(
            shared,
            # A request's own words would give every one of its turns the same intent.
            intent=("" if pattern.words else _of_most([turn.intent for turn in turns])) or shared.intent,
            workflow=_of_most([turn.workflow for turn in turns]) if turns else shared.workflow,
            phase=_of_most([turn.phase for turn in turns]),
            success_rate=self._success_rate(pattern),
            files=[path for path in shared.files if path != pattern.key][:5],
            tools=[name for name in shared.tools if name != pattern.key][:5],
        )

    def _success_rate(self, pattern: Pattern) -> float | None:
        """A rule rests on words, and a recovery on a fix that was seen to work, whatever else their turns ran."""
        unknown = set() if pattern.kind in (Kind.RULE, Kind.RECOVERY) else self.unknown
        known = [each.succeeded for each in pattern.occurrences if (each.session_id, each.turn_uuid) not in unknown]
        return round(sum(known) / len(known), 2) if 2 * len(known) > len(pattern.occurrences) else None


def _shared_by(sessions: list[SessionData]) -> Context:
    needed = max(min(3, len(sessions)), len(sessions) / 2)

    def usual(values: Iterable[str]) -> list[str]:
        return [value for value, count in Counter(values).most_common() if count >= needed]

    def listed(key: str) -> list[str]:
        return usual(chain.from_iterable(session.summary.get(key, ()) for session in sessions))

    designs = usual(found["name"] for each in sessions for found in each.summary.get("designPatterns", ()))
    return Context(
        intent=_of_most([session.intent for session in sessions]),
        domains=listed("problemDomains")[:5],
        workflow=_of_most([session.workflow for session in sessions]),
        minutes=round(median(session.ended_at - session.started_at for session in sessions) / MINUTE, 1),
        design_patterns=designs[:3],
        files=list(filter(in_project, listed("topFiles"))),
        tools=listed("topTools"),
    )


def _of_most(values: list[str]) -> str:
    return next((value for value in set(values) if values.count(value) >= _MOST * len(values)), "")
