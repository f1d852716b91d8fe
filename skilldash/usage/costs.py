"""What each theme has cost within a scope."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum

from detection.models import Proposal
from ingest.models import Setback
from ingest.privacy.loss import among
from skilldash.usage.scope import Scope
from skilldash.usage.themes import Theme
from skilldash.usage.wording import counted

Sums = tuple[str, int, int, int]  # A kind of setback, how many, and their milliseconds and tokens.


@dataclass(frozen=True)
class Cost:
    failed_calls: int = 0  # With those that printed an error but exited 0.
    refused_calls: int = 0
    corrections: int = 0
    ms: int = 0
    tokens: int = 0

    @classmethod
    def of(cls, rows: Iterable[Sums]) -> "Cost":
        counts: dict[str, int] = defaultdict(int)
        ms = tokens = 0
        for kind, count, own_ms, own_tokens in rows:
            counts[kind] += count
            ms += own_ms
            tokens += own_tokens
        failed = counts[Setback.Kind.FAILED] + counts[Setback.Kind.MASKED]
        return cls(failed, counts[Setback.Kind.REFUSED], counts[Setback.Kind.CORRECTION], ms, tokens)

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
    places = {each.key: place for place, theme in enumerate(themes) for each in theme.setbacks}
    rows: dict[int, list[Sums]] = defaultdict(list)
    sessions: dict[int, set[str]] = defaultdict(set)
    claimed = setbacks_of(scope, themes).values_list("key", "session", "kind", "ms", "tokens") if themes else ()
    for key, session, kind, ms, tokens in claimed:
        rows[places[key]].append((kind, 1, ms, tokens))
        sessions[places[key]].add(session)
    found = [ThemeCost(themes[place], len(sessions[place]), Cost.of(own)) for place, own in rows.items()]
    found.sort(key=lambda each: (each.theme.state == Proposal.State.DISMISSED, -each.cost.setbacks, -each.cost.ms))
    everything = [row for own in rows.values() for row in own]
    masked = sum(row[0] == Setback.Kind.MASKED for row in everything)
    rest = plain_setbacks(scope).values_list("kind").annotate(Count("at"), Sum("ms"), Sum("tokens"))
    unmasked = ((kind, -1, -ms, -tokens) for kind, _, ms, tokens in everything if kind != Setback.Kind.MASKED)
    return Costs(found, Cost.of(everything), Cost.of([*rest, *unmasked]), masked)


def setbacks_of(scope: Scope, themes: Sequence[Theme]) -> QuerySet[Setback]:
    return scope.rows(Setback).filter(key__in=among([each.key for theme in themes for each in theme.setbacks]))


def plain_setbacks(scope: Scope) -> QuerySet[Setback]:
    """Output that only looks like an error counts as a failure only where a pattern has found it to be one."""
    return scope.rows(Setback).filter(kind__in=[kind for kind in Setback.Kind if kind != Setback.Kind.MASKED])
