"""The project and the days that the Usage page shows."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from urllib.parse import quote

from ingest.clock import local_date
from ingest.models import Project
from skilldash.usage.activity import extent
from skilldash.usage.periods import Grain, Period, end_of, grain_for, periods, start_of
from skilldash.usage.scope import Scope
from skilldash.usage.wording import day_name

DEFAULT_DAYS = 90
_FEWEST_DAYS = 7
_MOST_DAILY_RATES = 35
_PRESETS = (7, 30, DEFAULT_DAYS)

Days = tuple[date, date]


@dataclass(frozen=True)
class Window:
    project: Project | None
    first: date
    last: date
    history: Days  # The first and the last day with any activity in the project.
    weekly: bool = False  # Days are drawn as weeks.

    @cached_property
    def scope(self) -> Scope:
        return Scope(self.project, start_of(self.first), end_of(self.last))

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
        return f"/sessions/?{self._query(**filters)}"

    @property
    def presets(self) -> list[tuple[str, str, bool]]:
        """Each one's label, its address, and whether it is shown. They end where the history does."""
        ranges = {f"{days} days": _recent(self.history, days) for days in _PRESETS}
        whole = _recent(self.history, (self.history[1] - self.history[0]).days + _FEWEST_DAYS)
        ranges = {label: days for label, days in ranges.items() if days != whole} | {"All time": whole}
        return [
            (label, f"?{self._query(since=first, until=last)}", (first, last) == (self.first, self.last))
            for label, (first, last) in ranges.items()
        ]

    def _query(self, **filters: object) -> str:
        project = f"project={self.project.id}&" if self.project else ""
        days = {"since": self.first, "until": self.last}
        return project + "&".join(f"{name}={quote(str(value), safe='')}" for name, value in (days | filters).items())


def choose_window(project: Project | None, since: date | None, until: date | None, now: int) -> Window | None:
    """Without dates it ends at the latest activity, however long ago that was. None if there was none at all."""
    times = extent(Scope(project, until=now)) or extent(Scope(project))
    if not times:
        return None
    history = local_date(times[0]), local_date(times[1])
    if since:
        return Window(project, since, until or max(since, history[1]), history)
    if until:
        return Window(project, min(until, history[0]), until, history)
    return Window(project, *_recent(history, DEFAULT_DAYS), history)


def _recent(history: Days, days: int) -> Days:
    first, last = history
    length = min(days, max(_FEWEST_DAYS, (last - first).days + 1))
    return last - timedelta(days=length - 1), last
