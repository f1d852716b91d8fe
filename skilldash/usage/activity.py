"""How much was done, and when."""

import time
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import Count

from ingest.clock import local_date
from ingest.models import Activation, Turn
from ingest.vocabulary import MessageKind
from skilldash.usage.periods import Grain, end_of, first_day, last_day, period_key
from skilldash.usage.quarters import Quarter as Quarter
from skilldash.usage.quarters import Quarters
from skilldash.usage.quarters import quarters_of as quarters_of
from skilldash.usage.scope import Scope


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


def totals(scope: Scope, quarters: Sequence[Quarter]) -> Totals:
    corrections = scope.rows(Turn).filter(kind=MessageKind.CORRECTION).count()
    return replace(_added(Quarters.of(quarters), slice(None)), corrections=corrections)


def totals_by_period(scope: Scope, quarters: Sequence[Quarter], grain: Grain) -> dict[str, Totals]:
    """Corrections are counted from the turns themselves, because the user can relabel one at any time."""
    table, found, place = Quarters.of(quarters), dict[str, Totals](), 0
    while place < len(table):
        day = local_date(table.times[place])
        end = bisect_right(table.times, end_of(last_day(day, grain)), lo=place + 1)
        found[first_day(day, grain).isoformat()] = _added(table, slice(place, end))
        place = end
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


def _added(quarters: Quarters, part: slice) -> Totals:
    sums = {name: sum(column[part]) for name, column in quarters.sums.items()}
    return Totals(sessions=len(set(quarters.session_ids[part])), **sums)


def activations_by_period(scope: Scope, grain: Grain) -> dict[str, dict[str, int]]:
    """For each period, the count by route."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    rows = scope.rows(Activation).annotate(period=period_key(grain)).values_list("period", "route")
    for period, route, count in rows.annotate(Count("id")):
        found[period][route] = count
    return dict(found)


def turns_by_hour(quarters: Sequence[Quarter]) -> dict[tuple[int, int], int]:
    """By weekday, where Monday is 0, and hour."""
    table, found = Quarters.of(quarters), Counter[tuple[int, int]]()
    for at, turns in _turns_by_quarter(table).items():
        moment = time.localtime(at // 1000)
        found[moment.tm_wday, moment.tm_hour] += turns
    return dict(found)


def _turns_by_quarter(quarters: Quarters) -> dict[int, int]:
    found: dict[int, int] = defaultdict(int)
    for at, turns in zip(quarters.times, quarters.sums["turns"], strict=True):
        if turns:
            found[at] += turns
    return found


def extent(scope: Scope) -> tuple[int, int] | None:
    """The times of the first and the last activity."""
    times = scope.tallies().filter(at__gt=0).order_by("at").values_list("at", flat=True)
    first, last = times.first(), times.last()
    return (first, last) if first and last else None
