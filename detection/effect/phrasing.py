"""Recognising what the user says, from a few examples of it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from statistics import median

_SHARED = 0.3  # Of the examples, that must have a term. One example's own words would only find that example.
_ENOUGH = 0.6  # Of the score of the usual example.

Terms = Collection[str]


@dataclass(frozen=True)
class Phrasing:
    weights: dict[str, float] = field(default_factory=dict)
    threshold: float = 0

    def __bool__(self) -> bool:
        return self.threshold > 0

    def score(self, terms: Terms) -> float:
        return sum(weight for term, weight in self.weights.items() if term in terms)

    def matches(self, terms: Terms) -> bool:
        return 0 < self.threshold <= self.score(terms)


def learn_phrasing(examples: Sequence[Terms], others: Sequence[Terms]) -> Phrasing:
    """A term weighs more the more examples have it, and the fewer other messages do."""
    inside = Counter(term for terms in examples for term in terms)
    shared = {term: count for term, count in inside.items() if count >= max(2, _SHARED * len(examples))}
    outside = Counter(term for terms in others for term in terms if term in shared)
    weights = {term: count**2 / (len(examples) * (count + outside[term])) for term, count in sorted(shared.items())}
    if not weights:
        return Phrasing()
    return Phrasing(weights, _ENOUGH * median(map(Phrasing(weights).score, examples)))
