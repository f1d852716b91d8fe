"""How much was done, and when."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cached_property
from itertools import groupby

from django.db.models import Aggregate, Count, Sum, TextField, Value

from ingest.clock import local_time
from ingest.models import Activation, Turn
from ingest.tallies import COLUMNS
from ingest.vocabulary import MessageKind
from skilldash.usage.periods import Grain, first_day, period_key
from skilldash.usage.scope import Scope

_APART = "\x1f"  # Between the ids of sessions.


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
    unknown_calls: int = 0

    @property
    def known_calls(self) -> int:
        """What a failure rate is out of."""
        return self.calls - self.unknown_calls

    @property
    def failure_rate(self) -> float | None:
        return self.failed_calls / self.known_calls if self.known_calls else None

    @property
    def correction_rate(self) -> float | None:
        return self.corrections / self.turns if self.turns else None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.cache_read_tokens + self.cache_write_tokens


@dataclass
class Quarter:
    """What all sessions did in one quarter of an hour."""

    at: int
    session_ids: list[str]
    sums: list[int]  # In the order of COLUMNS.

    @cached_property
    def start(self) -> datetime:
        return local_time(self.at)


def quarters_of(scope: Scope) -> list[Quarter]:
    """One pass in the order of the index serves the totals and every chart over time."""
    sessions = Aggregate("session", Value(_APART), function="group_concat", output_field=TextField())
    rows = scope.tallies().values_list("at").annotate(ids=sessions, **{f"all_{each}": Sum(each) for each in COLUMNS})
    return [Quarter(at, ids.split(_APART), sums) for at, ids, *sums in rows]


def totals(scope: Scope, quarters: Sequence[Quarter]) -> Totals:
    return replace(_added(quarters), corrections=scope.rows(Turn).filter(kind=MessageKind.CORRECTION).count())


def totals_by_period(scope: Scope, quarters: Sequence[Quarter], grain: Grain) -> dict[str, Totals]:
    """Corrections are counted from the turns themselves, because the user can relabel one at any time."""
    periods: dict[str, list[Quarter]] = defaultdict(list)
    for day, group in groupby(quarters, lambda quarter: quarter.start.date()):
        periods[first_day(day, grain).isoformat()] += group
    found = {period: _added(group) for period, group in periods.items()}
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


def _added(quarters: Sequence[Quarter]) -> Totals:
    sums = map(sum, zip(*(quarter.sums for quarter in quarters), strict=True))
    sessions = set[str]().union(*(quarter.session_ids for quarter in quarters))
    return Totals(sessions=len(sessions), **dict(zip(COLUMNS, sums, strict=False)))


def activations_by_period(scope: Scope, grain: Grain) -> dict[str, dict[str, int]]:
    """For each period, the count by route."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    rows = scope.rows(Activation).annotate(period=period_key(grain)).values_list("period", "route")
    for period, route, count in rows.annotate(Count("id")):
        found[period][route] = count
    return dict(found)


def turns_by_hour(quarters: Sequence[Quarter]) -> dict[tuple[int, int], int]:
    """By weekday, where Monday is 0, and hour."""
    found: Counter[tuple[int, int]] = Counter()
    column = COLUMNS.index("turns")
    for quarter in quarters:
        found[quarter.start.weekday(), quarter.start.hour] += quarter.sums[column]
    return dict(+found)


def extent(scope: Scope) -> tuple[int, int] | None:
    """The times of the first and the last activity."""
    times = scope.tallies().filter(at__gt=0).order_by("at").values_list("at", flat=True)
    first, last = times.first(), times.last()
    return (first, last) if first and last else None
