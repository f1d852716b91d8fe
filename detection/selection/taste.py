"""What the user's own decisions say about each sort of proposal. It moves the ranking, and hides nothing."""

from collections import Counter
from collections.abc import Iterable, Mapping

from detection.patterns import Pattern

_STEP = 0.4  # In log-odds, for each decision,
_MOST = 1.6  # and in all.
_FORMS = ("chain", "retyped", "tool", "follow-up", "agents-note", "near-miss", "prerequisite")

Taste = Mapping[str, float]


def sort_of(pattern: Pattern) -> str:
    return sort_by(pattern.kind, pattern.features)


def sort_by(kind: str, features: Mapping[str, float]) -> str:
    return next((form for form in _FORMS if features.get(form, 0) >= 0.5), str(kind))


def taste_of(decisions: Iterable[tuple[str, bool]]) -> Taste:
    """Each decision is a sort, and whether the proposal was accepted."""
    balance: Counter[str] = Counter()
    for sort, accepted in decisions:
        balance[sort] += 1 if accepted else -1
    return {sort: max(-_MOST, min(_MOST, _STEP * count)) for sort, count in balance.items()}
