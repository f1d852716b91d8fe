"""A scope's tallies in memory, so that one read serves every total and every chart over time."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import compress
from typing import Any, overload

from ingest.clock import local_time
from ingest.models import Tally
from ingest.tallies import COLUMNS, QUARTER
from skilldash.usage.columns import columns
from skilldash.usage.scope import FOREVER, Scope


@dataclass
class Quarter:
    """What some sessions did in one quarter of an hour."""

    at: int
    session_ids: list[str]
    sums: list[int]  # In the order of COLUMNS.

    @property
    def start(self) -> datetime:
        return local_time(self.at)


@dataclass(frozen=True)
class Quarters(Sequence[Quarter]):
    """Tallies by column, in the order of their times."""

    times: list[int]
    session_ids: list[str]
    models: list[str]
    sums: dict[str, list[int]]  # By the names in COLUMNS.

    @classmethod
    def of(cls, quarters: Sequence[Quarter]) -> "Quarters":
        if isinstance(quarters, Quarters):
            return quarters
        rows = [(each, id, not place) for each in quarters for place, id in enumerate(each.session_ids)]
        sums = [[each.sums[column] * first for each, _, first in rows] for column in range(len(COLUMNS))]
        return _in_order([[each.at for each, *_ in rows], [id for _, id, _ in rows], [""] * len(rows), *sums])

    def __len__(self) -> int:
        return len(self.times)

    @overload
    def __getitem__(self, place: int) -> Quarter: ...
    @overload
    def __getitem__(self, place: slice) -> list[Quarter]: ...
    def __getitem__(self, place: int | slice) -> Quarter | list[Quarter]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        return Quarter(self.times[place], [self.session_ids[place]], [each[place] for each in self.sums.values()])


def quarters_of(scope: Scope) -> Quarters:
    stored = _stored(scope.version)
    part = slice(
        bisect_left(stored.times, scope.since - scope.since % QUARTER), bisect_right(stored.times, scope.until)
    )
    covered = list(map(scope.owners.__contains__, stored.session_ids[part]))

    def cut(column: list[Any]) -> list[Any]:
        return list(compress(column[part], covered))

    sums = {name: cut(column) for name, column in stored.sums.items()}
    return Quarters(cut(stored.times), cut(stored.session_ids), cut(stored.models), sums)


@lru_cache(maxsize=1)
def _stored(version: Hashable) -> Quarters:
    tallies = Tally.objects.filter(at__range=(0, FOREVER))  # With a range, SQLite reads them from the index, in order.
    return _in_order(columns(tallies, "at", "session", "model", *COLUMNS))


def _in_order(found: list[list[Any]]) -> Quarters:
    times = found[0]
    if times != sorted(times):
        order = sorted(range(len(times)), key=times.__getitem__)
        found = [[column[place] for place in order] for column in found]
    return Quarters(found[0], found[1], found[2], dict(zip(COLUMNS, found[3:], strict=True)))
