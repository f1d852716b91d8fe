"""What a chart shows. Its table, its hover text and its marks all come from the same rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Shape(StrEnum):
    COLUMNS = "columns"  # Stacked, over time.
    LINES = "lines"  # Rates over time.
    BARS = "bars"  # Stacked and ranked.
    GRID = "grid"  # Shaded cells.


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    tone: str  # A class in charts.css.


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    url: str  # The sessions behind it.
    values: Sequence[float]  # One for each series. Empty where nothing happened.
    cells: Sequence[str]  # One for each heading.
    caption: str = ""  # Beside a bar, or under a column that has a tick.
    faint: bool = False  # A rate of too few cases to mean much.


@dataclass(frozen=True, slots=True)
class Chart:
    id: str
    title: str
    shape: Shape
    category: str  # What the rows are: the title of one axis,
    quantity: str  # and of the other.
    series: Sequence[Series]
    headings: Sequence[str]
    rows: Sequence[Row]
    empty: str  # Said in its place when there is nothing to draw.
    note: str = ""
    tick_text: Callable[[float], str] = "{:,.0f}".format
    whole: bool = True  # The quantity is a count, so no tick may fall between two.

    @property
    def filled_rows(self) -> list[Row]:
        return [row for row in self.rows if row.values]

    def describe(self, row: Row) -> str:
        return "\n".join([" ".join(row.label.split()), *map("{}: {}".format, self.headings, row.cells)])
