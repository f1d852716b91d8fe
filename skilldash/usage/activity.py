"""How much was done, and when."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Sum

from ingest.models import Activation, Turn
from ingest.tallies import COLUMNS
from ingest.vocabulary import MessageKind
from skilldash.usage.periods import Grain, first_day, local_format, period_key
from skilldash.usage.scope import Scope

_SUMS = {"sessions": Count("session", distinct=True), **{f"all_{column}": Sum(column, default=0) for column in COLUMNS}}


@dataclass
class Totals:
    """Fields mean what they do on a tally."""

    sessions: int = 0
    turns: int = 0
    automated_turns: int = 0
    interruptions: int = 0
    calls: int = 0
    failed_calls: int = 0
    agent_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    agent_tokens: int = 0
    corrections: int = 0

    @property
    def failure_rate(self) -> float | None:
        return self.failed_calls / self.calls if self.calls else None

    @property
    def correction_rate(self) -> float | None:
        return self.corrections / self.turns if self.turns else None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_read_tokens + self.cache_write_tokens


def totals(scope: Scope) -> Totals:
    corrections = scope.rows(Turn).filter(kind=MessageKind.CORRECTION).count()
    return Totals(**_named(scope.tallies().aggregate(**_SUMS)), corrections=corrections)


def totals_by_period(scope: Scope, grain: Grain) -> dict[str, Totals]:
    """Corrections are counted from the turns themselves, because the user can relabel one at any time."""
    rows = scope.tallies().values(period=period_key(grain)).annotate(**_SUMS)
    found = {row["period"]: Totals(**_named(row)) for row in rows}
    corrections = scope.rows(Turn).filter(kind=MessageKind.CORRECTION).annotate(period=period_key(grain))
    for period, count in corrections.values_list("period").annotate(Count("id")):
        found.setdefault(period, Totals()).corrections = count
    return found


def weeks_of(days: Mapping[str, Totals]) -> dict[str, Totals]:
    """For rates only: a session that spans days counts once for each."""
    weeks: dict[str, list[Iterable[int]]] = defaultdict(list)
    for key, day in days.items():
        weeks[first_day(date.fromisoformat(key), Grain.WEEK).isoformat()].append(vars(day).values())
    return {key: Totals(*map(sum, zip(*rows, strict=True))) for key, rows in weeks.items()}


def _named(row: dict[str, int]) -> dict[str, int]:
    return {name.removeprefix("all_"): row[name] for name in _SUMS}


def activations_by_period(scope: Scope, grain: Grain) -> dict[str, dict[str, int]]:
    """For each period, the count by route."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    rows = scope.rows(Activation).annotate(period=period_key(grain)).values_list("period", "route")
    for period, route, count in rows.annotate(Count("id")):
        found[period][route] = count
    return dict(found)


def turns_by_hour(scope: Scope) -> dict[tuple[int, int], int]:
    """By weekday, where Monday is 0, and hour."""
    rows = scope.tallies().filter(turns__gt=0).annotate(slot=local_format("%w%H")).values_list("slot")
    return {((int(slot[0]) - 1) % 7, int(slot[1:])): turns for slot, turns in rows.annotate(Sum("turns"))}


def extent(scope: Scope) -> tuple[int, int] | None:
    """The times of the first and the last activity."""
    times = scope.tallies().filter(at__gt=0).order_by("at").values_list("at", flat=True)
    first, last = times.first(), times.last()
    return (first, last) if first and last else None
