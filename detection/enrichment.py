"""Adding to a pattern what its sessions have in common."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median

from detection.evidence.corpus import Corpus
from detection.evidence.paths import in_project
from detection.patterns import Context, Pattern
from ingest.clock import MINUTE
from ingest.timeline import SessionData

_MOST = 0.7
_SAMPLE = 60  # The latest sessions stand for the rest.


class Enricher:
    def __init__(self, corpus: Corpus) -> None:
        self.size = corpus.size
        self.sessions = {session.id: session for session in corpus.sessions}
        self.starts = [session.started_at for session in corpus.sessions]
        self.paths = {session.project_id: session.project_path for session in corpus.sessions}
        self.turns = {(episode.session.id, episode.turn.uuid): episode.turn for episode in corpus.episodes}

    def enrich(self, pattern: Pattern) -> None:
        pattern.occurrences.sort(key=lambda each: each.at)
        pattern.project_id = Counter(each.project_id for each in pattern.occurrences).most_common(1)[0][0]
        pattern.project_path = self.paths[pattern.project_id]
        pattern.out_of = self.size
        pattern.since = len(self.starts) - bisect_right(self.starts, pattern.last_seen)
        pattern.context = self._context(pattern)

    def _context(self, pattern: Pattern) -> Context:
        latest = pattern.occurrences[-_SAMPLE:]
        sessions = [self.sessions[id] for id in dict.fromkeys(each.session_id for each in latest)]
        turns = [turn for each in latest if (turn := self.turns.get((each.session_id, each.turn_uuid)))]
        designs = (found["name"] for session in sessions for found in session.summary.get("designPatterns", ()))
        # A request's own words would give every one of its turns the same intent.
        intents = [] if pattern.words else _usual((turn.intent for turn in turns), 1, _MOST * len(turns))
        files = (path for path in _listed(sessions, "topFiles") if in_project(path) and path != pattern.key)
        several = max(min(3, len(sessions)), len(sessions) / 2)
        return Context(
            intent="".join(intents or _usual((session.intent for session in sessions), 1, _MOST * len(sessions))),
            domains=_usual(_listed(sessions, "problemDomains"), 5, several),
            workflow="".join(_usual((each.workflow for each in turns or sessions), 1, _MOST * len(turns or sessions))),
            success_rate=round(fmean(each.succeeded for each in pattern.occurrences), 2),
            minutes=round(median(session.ended_at - session.started_at for session in sessions) / MINUTE, 1),
            design_patterns=_usual(designs, 3, several),
            files=_usual(files, 5, several),
            tools=_usual((name for name in _listed(sessions, "topTools") if name != pattern.key), 5, several),
            phase="".join(_usual((turn.phase for turn in turns), 1, len(turns) * 0.8)),
        )


def _listed(sessions: list[SessionData], key: str) -> Iterable[str]:
    return (value for session in sessions for value in session.summary.get(key, ()))


def _usual(values: Iterable[str], limit: int, at_least: float) -> list[str]:
    return [value for value, count in Counter(filter(None, values)).most_common(limit) if count >= at_least]
