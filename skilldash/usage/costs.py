"""What each theme has cost within a scope."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import sub
from typing import NamedTuple

from django.db.models import Count, QuerySet, Sum

from detection.models import Proposal
from ingest.models import Setback
from ingest.privacy.loss import among
from skilldash.usage.scope import Scope
from skilldash.usage.themes import Theme
from skilldash.usage.wording import counted

_MASKED = Setback.Kind.MASKED.value


class Cost(NamedTuple):
    failed_calls: int = 0  # With those that printed an error but exited 0.
    refused_calls: int = 0
    corrections: int = 0
    ms: int = 0
    tokens: int = 0

    @property
    def setbacks(self) -> int:
        return self.failed_calls + self.refused_calls + self.corrections

    @property
    def in_words(self) -> str:
        counts = {"failed call": self.failed_calls, "refused call": self.refused_calls, "correction": self.corrections}
        return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


@dataclass(frozen=True)
class ThemeCost:
    theme: Theme
    sessions: int
    cost: Cost


@dataclass(frozen=True)
class Costs:
    themes: list[ThemeCost]  # Those with most setbacks first, and dismissed ones last.
    total: Cost  # Of the themes.
    rest: Cost  # Of the setbacks that are in none.
    masked: int  # The themes' failed calls that exited 0.


def costs_of(scope: Scope, themes: Sequence[Theme]) -> Costs:
    owners, since, until = scope.owners, scope.since, scope.until
    found, masked = [], []
    for theme in themes:
        if own := [each for each in theme.charges if since <= each.at <= until and each.session_id in owners]:
            sessions, _, kinds, ms, tokens = zip(*own, strict=True)
            found.append(ThemeCost(theme, len(set(sessions)), _cost(Counter(kinds), sum(ms), sum(tokens))))
            masked += [each for each in own if each.kind == _MASKED] if _MASKED in kinds else []
    found.sort(key=lambda each: (each.theme.state == Proposal.State.DISMISSED, -each.cost.setbacks, -each.cost.ms))
    total = Cost(*map(sum, zip(*(each.cost for each in found), strict=True)))
    rows = list(plain_setbacks(scope).values_list("kind").annotate(Count("at"), Sum("ms"), Sum("tokens")))
    rows += [(_MASKED, len(masked), sum(each.ms for each in masked), sum(each.tokens for each in masked))]
    kinds, counts, ms, tokens = zip(*rows, strict=True)
    whole = _cost(Counter(dict(zip(kinds, counts, strict=True))), sum(ms), sum(tokens))
    return Costs(found, total, Cost(*map(sub, whole, total)), len(masked))


def _cost(counts: Counter[str], ms: int, tokens: int) -> Cost:
    failed = counts[Setback.Kind.FAILED] + counts[_MASKED]
    return Cost(failed, counts[Setback.Kind.REFUSED], counts[Setback.Kind.CORRECTION], ms, tokens)


def setbacks_of(scope: Scope, themes: Sequence[Theme]) -> QuerySet[Setback]:
    return scope.rows(Setback).filter(key__in=among([each.key for theme in themes for each in theme.setbacks]))


def plain_setbacks(scope: Scope) -> QuerySet[Setback]:
    """Output that only looks like an error counts as a failure only where a pattern has found it to be one."""
    return scope.rows(Setback).filter(kind__in=[kind for kind in Setback.Kind if kind != Setback.Kind.MASKED])
