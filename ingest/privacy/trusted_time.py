"""The time that retention goes by. Deleting cannot be taken back, so a leap of the clock ages nothing.

A leap is a long stretch in which skilldash did not run and no session began or ended. A break and a wrong date look the
same from here, however long one waits, so only the user can make a leap count. Earlier sessions go on ageing from where
they were.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from django.db.models import Min

from ingest import clock
from ingest.folders import data_folder
from ingest.models import Session
from ingest.privacy.withheld import reconsider

_LEAP = 14 * clock.DAY
_STEP = 60 * clock.MINUTE  # Less than this is not worth a write.

Stretch = tuple[int, int]


class _Runs(NamedTuple):
    last: int
    absences: list[Stretch]  # The long stretches between two runs, oldest first.

    def until(self, now: int) -> "_Runs":
        stretches = ((start, min(end, now)) for start, end in (*self.absences, (self.last, now)))
        return _Runs(now, [(start, end) for start, end in stretches if end - start > _LEAP])


def note_run(now: int) -> None:
    saved = _saved()
    runs = saved or _guessed(now)
    if now < runs.last - clock.DAY:  # What a clock that was ahead has pruned can be read again.
        reconsider()
    if not saved or abs(now - runs.last) > _STEP:
        _save(runs.until(now))


def trust(now: int) -> None:
    """The user says that the date is right."""
    _save(_Runs(now, []))


def time_before(now: int, age: int) -> int:
    """The moment that lies `age` back, when leaps do not count."""
    moment = now - age
    for absence in reversed((_saved() or _guessed(now)).until(now).absences):
        if absence[1] > moment:
            for start, end in sorted(_leaps(*absence), reverse=True):
                moment -= end - start if end > moment else 0
    return moment


def _leaps(start: int, end: int) -> Iterator[Stretch]:
    sessions = Session.objects.filter(ended_at__gt=start, started_at__lt=end).values_list("started_at", "ended_at")
    seen = sorted({start, end, *(at for times in sessions for at in times if start < at < end)})
    return ((earlier, later) for earlier, later in pairwise(seen) if later - earlier > _LEAP)


def _guessed(now: int) -> _Runs:
    """Without the record, only the earliest run that has left a trace is sure to come before any leap."""
    first = Session.objects.filter(digested_at__gt=0).aggregate(first=Min("digested_at"))["first"]
    return _Runs(first // 1_000_000 if first else now, [])


def _path() -> Path:
    return data_folder() / "clock.trusted"


def _saved() -> _Runs | None:
    with suppress(OSError, ValueError):
        last, *ends = map(int, _path().read_bytes().split())
        return _Runs(last, list(zip(ends[::2], ends[1::2], strict=True)))
    return None


def _save(runs: _Runs) -> None:
    """A full disk leaves the old record, which doubts at least as much."""
    times, part = (runs.last, *(at for absence in runs.absences for at in absence)), _path().with_suffix(".part")
    with suppress(OSError):
        part.write_text(" ".join(map(str, times)) + "\n", encoding="ascii")
        part.replace(_path())
