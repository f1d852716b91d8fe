"""Days, weeks and months in the user's time zone."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum

from django.db.models import F, Func, TextField, Value

_MOST_PERIODS = 92  # Any more, and a column is too thin to point at in a narrow window.


class Grain(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


_TO_FIRST_DAY = {Grain.DAY: (), Grain.WEEK: ("weekday 0", "-6 days"), Grain.MONTH: ("start of month",)}


@dataclass(frozen=True)
class Period:
    key: str  # What `period_key` gives for a time inside it.
    first: date
    last: date


def start_of(day: date) -> int:
    return round(datetime.combine(day, time.min).timestamp() * 1000)


def end_of(day: date) -> int:
    return start_of(day + timedelta(days=1)) - 1


def grain_for(first: date, last: date) -> Grain:
    days = (last - first).days + 1
    if days <= _MOST_PERIODS:
        return Grain.DAY
    return Grain.WEEK if days <= 7 * _MOST_PERIODS else Grain.MONTH


def periods(first: date, last: date, grain: Grain) -> list[Period]:
    """The first and the last are cut to the range."""
    found = []
    start = first_day(first, grain)
    while start <= last:
        following = _following(start, grain)
        found.append(Period(start.isoformat(), max(start, first), min(following - timedelta(days=1), last)))
        start = following
    return found


def first_day(day: date, grain: Grain) -> date:
    return {Grain.DAY: day, Grain.WEEK: day - timedelta(day.weekday()), Grain.MONTH: day.replace(day=1)}[grain]


def last_day(day: date, grain: Grain) -> date:
    return _following(first_day(day, grain), grain) - timedelta(days=1)


def _following(start: date, grain: Grain) -> date:
    if grain == Grain.MONTH:
        return (start + timedelta(days=31)).replace(day=1)
    return start + timedelta(days=7 if grain == Grain.WEEK else 1)


def period_key(grain: Grain) -> Func:
    return local_format("%Y-%m-%d", *_TO_FIRST_DAY[grain])


def local_format(pattern: str, *modifiers: str) -> Func:
    """A row's `at` in local time. SQLite asks the C library, as Python does, so both agree on summer time."""
    steps = map(Value, ("unixepoch", "localtime", *modifiers))
    return Func(Value(pattern), F("at") / 1000, *steps, function="strftime", output_field=TextField())
