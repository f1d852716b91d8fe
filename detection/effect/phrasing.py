"""Recognising what the user says, from a few examples of it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median, median_low

_SHARED = 0.3  # Of the examples, that must have a term. One example's own words would only find that example.
_ENOUGH = 0.6  # Of the score of the usual example.
_TRIED = 10  # Examples that are left out in turn. Each costs a pass over all the messages.

Terms = Collection[str]


@dataclass(frozen=True)
class Phrasing:
    weights: dict[str, float] = field(default_factory=dict)
    threshold: float = 0
    fewest_terms: int = 1  # Where the examples share a pair of words, one of them alone is another subject.

    def __bool__(self) -> bool:
        return self.threshold > 0

    def score(self, terms: Terms) -> float:
        return sum(weight for term, weight in self.weights.items() if term in terms)

    def matches(self, terms: Terms) -> bool:
        return 0 < self.threshold <= self.score(terms) and len(self.weights.keys() & terms) >= self.fewest_terms


def learn_phrasing(examples: Sequence[Terms], messages: Sequence[Terms]) -> Phrasing:
    """A term weighs more the more examples have it, and the fewer of all the messages, which include them, do."""
    inside = Counter(term for terms in examples for term in terms)
    shared = {term: count for term, count in inside.items() if count >= max(2, _SHARED * len(examples))}
    overall = Counter(term for terms in messages for term in terms if term in shared)
    weights = {term: count**2 / (len(examples) * max(count, overall[term])) for term, count in sorted(shared.items())}
    if not weights:
        return Phrasing()
    usual_terms = median_low(len(weights.keys() & terms) for terms in examples)
    return Phrasing(weights, _ENOUGH * median(map(Phrasing(weights).score, examples)), min(2, usual_terms))


def unseen_recall(examples: Sequence[Terms], messages: Sequence[Terms]) -> float:
    """Of the examples that the phrasing knows, the share that it would know had it been learnt from the others."""
    phrasing = learn_phrasing(examples, messages)
    known = [index for index, terms in enumerate(examples) if phrasing.matches(terms)][:_TRIED]
    if len(examples) < 3 or not known:  # Nothing is learnt from one.
        return 1
    return fmean(learn_phrasing([*examples[:at], *examples[at + 1 :]], messages).matches(examples[at]) for at in known)
