"""The patterns of all projects in one order, with the reason for each one's place."""

from collections.abc import Iterable

from msgspec.structs import replace

from detection.confidence import confidence, standing
from detection.patterns import Pattern
from detection.scope import with_user_level
from detection.usefulness import WORTH_SHOWING, counted, reason, usefulness, worth
from ingest.config import Config


def rank(patterns: Iterable[Pattern], config: Config, now: int) -> list[Pattern]:
    """Copies, with user-level patterns added: the candidates first, and each part by usefulness."""
    ranked = [_judged(pattern, config, now) for pattern in with_user_level(list(patterns), config.threshold)]
    return sorted(ranked, key=lambda each: (bool(each.left_out), -each.usefulness, each.project_path, each.key))


def _judged(pattern: Pattern, config: Config, now: int) -> Pattern:
    return replace(
        pattern,
        confidence=confidence(pattern, now),
        standing=standing(pattern.sessions, config),
        usefulness=usefulness(pattern, now),
        reason=reason(pattern, now),
        left_out=pattern.left_out or _shortfall(pattern, config.threshold),
    )


def _shortfall(pattern: Pattern, threshold: int) -> str:
    if pattern.sessions < threshold:
        return f"It was seen in {counted(pattern.sessions, 'session')}, and a candidate needs {threshold}."
    if worth(pattern) < WORTH_SHOWING:
        return "It holds too little that an agent would not do anyway."
    return ""
