"""The project, the agent and the days that the Usage page shows."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from urllib.parse import quote

from django.db.models import Sum

from ingest.clock import local_date
from ingest.models import Project
from skilldash.usage.activity import extent
from skilldash.usage.periods import Grain, Period, end_of, grain_for, periods, start_of
from skilldash.usage.scope import Scope
from skilldash.usage.wording import day_name

DEFAULT_DAYS = 90
_FEWEST_DAYS = 7
_MOST_DAILY_RATES = 35
_STRAY_SHARE = 0.1  # Of the turns, that the default range may leave out at its start.
_PRESETS = (7, 30, DEFAULT_DAYS)

Days = tuple[date, date]


@dataclass(frozen=True)
class Window:
    project: Project | None
    first: date
    last: date
    history: Days  # The first and the last day with any activity in the project.
    weekly: bool = False  # Days are drawn as weeks.
    client: str = ""

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.project, start_of(self.first), end_of(self.last), self.client)

    @property
    def before(self) -> Days:
        """As many days, ending on the eve of these."""
        return self.first - (self.last - self.first) - timedelta(days=1), self.first - timedelta(days=1)

    @property
    def label(self) -> str:
        return " to ".join(map(day_name, sorted({self.first, self.last})))

    @cached_property
    def grain(self) -> Grain:
        return Grain.WEEK if self.weekly else grain_for(*self._drawn)

    @property
    def for_rates(self) -> "Window":
        """One day holds too few turns for a rate, so weeks take over as soon as there are enough for a line."""
        return replace(self, weekly=self.grain == Grain.DAY and len(self.periods) > _MOST_DAILY_RATES)

    @cached_property
    def periods(self) -> list[Period]:
        return periods(*self._drawn, self.grain)

    @property
    def _drawn(self) -> Days:
        """A long range is drawn only where the history is."""
        if grain_for(self.first, self.last) == Grain.DAY:
            return self.first, self.last
        first = min(max(self.first, self.history[0]), self.last)
        return first, max(first, min(self.last, self.history[1]))

    def sessions_url(self, **filters: object) -> str:
        return f"/sessions/?{self.query(**filters)}"

    @property
    def presets(self) -> list[tuple[str, str, bool]]:
        """Each one's label, its address, and whether it is shown. They end where the history does."""
        ranges = {f"{days} days": _recent(self.history, days) for days in _PRESETS}
        ranges = {label: days for label, days in ranges.items() if days != self._whole} | {"All time": self._whole}
        return [
            (label, f"?{self.query(since=first, until=last)}", (first, last) == (self.first, self.last))
            for label, (first, last) in ranges.items()
        ]

    @property
    def _whole(self) -> Days:
        return _recent(self.history, (self.history[1] - self.history[0]).days + _FEWEST_DAYS)

    @property
    def all_time_url(self) -> str:
        return f"?{self.query(since=self._whole[0], until=self._whole[1])}"

    @property
    def later_half(self) -> "Window | None":
        """For a trend where nothing came before."""
        length = (self.last - max(self.first, self.history[0])).days + 1
        if not 14 <= length <= DEFAULT_DAYS:
            return None
        return replace(self, first=self.last - timedelta(days=length // 2 - 1))

    @property
    def recent_half(self) -> tuple[int, str] | None:
        """The length and address of a range that has history before it, for when this one has none."""
        span = (self.last - max(self.first, self.history[0])).days + 1
        days = next((days for days in reversed(_PRESETS) if 2 * days <= span), span // 2)
        return (days, f"?{self.query(since=self.last - timedelta(days=days - 1))}") if days > 1 else None

    def query(self, **filters: object) -> str:
        return "&".join((self._own_query | {name: _pair(name, value) for name, value in filters.items()}).values())

    @cached_property
    def _own_query(self) -> dict[str, str]:
        own = {"project": self.project and self.project.id, "client": self.client}
        return {name: _pair(name, v) for name, v in (own | {"since": self.first, "until": self.last}).items() if v}


def _pair(name: str, value: object) -> str:
    return f"{name}={quote(value, safe='') if isinstance(value, str) else value}"


def choose_window(
    project: Project | None, since: date | None, until: date | None, now: int, client: str = ""
) -> Window | None:
    """Without dates it ends at the latest activity, however long ago that was. None if there was none at all."""
    scope = Scope(project, client=client)
    times = extent(scope.during(0, now)) or extent(scope)
    if not times:
        return None
    history = local_date(times[0]), local_date(times[1])
    if since:
        days = since, until or max(since, history[1])
    elif until:
        days = min(until, history[0]), until
    else:
        days = _fitted(scope, _recent(history, DEFAULT_DAYS))
    return Window(project, *days, history, client=client)


def _fitted(scope: Scope, days: Days) -> Days:
    """From the first active day. A few stray turns are passed over, if that saves a third of the range or more."""
    first, last = days
    turns: Counter[date] = Counter()
    for at, count in scope.during(start_of(first), end_of(last)).tallies().values_list("at").annotate(Sum("turns")):
        turns[local_date(at)] += count
    active = sorted(turns) or [first]
    spare, start = _STRAY_SHARE * turns.total(), active[0]
    for day, following in pairwise(active):
        if (spare := spare - turns[day]) <= 0:
            break
        if following - day > timedelta(days=_FEWEST_DAYS) and 3 * (following - start) >= last - start:
            start = following
    return _recent((start, last), DEFAULT_DAYS)


def _recent(history: Days, days: int) -> Days:
    first, last = history
    length = min(days, max(_FEWEST_DAYS, (last - first).days + 1))
    return last - timedelta(days=length - 1), last
