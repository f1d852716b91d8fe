"""The patterns of all projects in one order, with the reason for each one's place."""

from collections.abc import Iterable

from msgspec.structs import replace

from detection.confidence import confidence, standing
from detection.patterns import Pattern
from detection.scope import with_user_level
from detection.selection.gates import recurs, why_held, why_not
from detection.selection.taste import Taste, sort_of
from detection.usefulness import counted, reason, usefulness
from ingest.config import Config


def rank(patterns: Iterable[Pattern], config: Config, now: int, taste: Taste | None = None) -> list[Pattern]:
    """Copies, with user-level patterns added: the candidates first, and each part by usefulness."""
    ranked = [_judged(each, config, now, taste or {}) for each in with_user_level(list(patterns), config.threshold)]
    return sorted(ranked, key=lambda each: (bool(each.left_out), -each.usefulness, each.project_path, each.key))


def _judged(pattern: Pattern, config: Config, now: int, taste: Taste) -> Pattern:
    left_out = pattern.left_out or why_not(pattern) or _shortfall(pattern, config.threshold)
    held = "" if left_out else why_held(pattern)
    return replace(
        pattern,
        confidence=confidence(pattern, now),
        standing=standing(pattern.sessions, config),
        usefulness=usefulness(pattern, now, taste.get(sort_of(pattern), 0)),
        reason=reason(pattern, now),
        left_out=left_out or held,
        held=bool(held),
    )


def _shortfall(pattern: Pattern, threshold: int) -> str:
    if recurs(pattern, threshold):
        return ""
    return f"It was seen in {counted(pattern.sessions, 'session')}, and a candidate needs {threshold}."
