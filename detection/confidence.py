"""Confidence says that a pattern is real, not that it is useful."""

from math import log10

from detection.patterns import Confidence, Kind, Pattern, Standing
from ingest.clock import DAY
from ingest.config import Config

_RECENT_DAYS = 14
_EVEN_ODDS = 0.5


def confidence(pattern: Pattern, now: int) -> Confidence:
    """The sum of its parts, which have their weights in them and come to 1 at most."""
    sessions = pattern.sessions
    if pattern.kind in (Kind.COMMAND, Kind.FILE, Kind.TOOL):
        recent = len({each.family for each in pattern.occurrences if now - each.at <= _RECENT_DAYS * DAY})
        parts = {"occurrence": min(sessions / 10, 0.7), "recency": min(recent / sessions, 0.3)}
    else:
        days = max(0, now - pattern.last_seen) // DAY
        success = pattern.context.success_rate
        parts = {
            "occurrence": 0.40 * min(1, log10(sessions + 1)),
            "length": 0.20 * _length(len(pattern.usual_actions)),
            "success": 0.25 * (_EVEN_ODDS if success is None else success),
            "recency": 0.15 * max(0.5, 1 - 0.05 * days),
        }
    return Confidence(round(sum(parts.values()), 3), {name: round(part, 3) for name, part in parts.items()})


def _length(steps: int) -> float:
    return 0.7 if steps <= 2 else max(0.5, min(1, 1 - 0.1 * (steps - 5)))


def standing(sessions: int, config: Config) -> Standing:
    if sessions < config.threshold:
        return Standing.OBSERVED
    if sessions >= config.strong_sessions:
        return Standing.STRONG
    return Standing.HIGH if sessions >= config.high_confidence_sessions else Standing.CANDIDATE
