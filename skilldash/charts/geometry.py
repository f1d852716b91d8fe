"""Laying a chart out. Every length is ready for an SVG attribute."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import ceil, sqrt

from skilldash.charts.axes import Tick, category_ticks, share, tick_values, value_ticks
from skilldash.charts.chart import Chart, Row, Series, Shape

BARS = 10  # The table has the rest.
SHADES = 5
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_HEIGHT = 180
_BAR_PITCH = 40
_CELL_HEIGHT = 26
_FILL = 0.72  # Of its slot, that a column takes,
_WIDEST = 0.07  # and of the whole chart, at most.


@dataclass(frozen=True, slots=True)
class Piece:
    """One series' part of a mark, along the quantity's axis."""

    tone: str
    start: str
    length: str = ""


@dataclass(frozen=True, slots=True)
class Mark:
    """What can be pointed at: one row's slot, with the pieces drawn inside it."""

    url: str
    title: str
    x: str
    y: str = ""
    pieces: Sequence[Piece] = ()
    label: str = ""
    caption: str = ""


@dataclass(frozen=True, slots=True)
class Segment:
    tone: str
    x1: str
    y1: str
    x2: str
    y2: str


@dataclass(frozen=True, slots=True)
class Drawing:
    height: int
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    marks: list[Mark]
    slot: str = ""  # The width of a mark.
    inset: str = ""  # Where a column begins inside its slot,
    thickness: str = ""  # and how wide it is.
    segments: list[Segment] = field(default_factory=list)
    highest: str = ""


def draw(chart: Chart) -> Drawing:
    return {Shape.COLUMNS: _columns, Shape.LINES: _lines, Shape.BARS: _bars, Shape.GRID: _grid}[chart.shape](chart)


def _columns(chart: Chart) -> Drawing:
    scale = tick_values(max(sum(row.values) for row in chart.rows), whole=chart.whole)
    pieces = [
        [Piece(tone, share(1 - end), share(end - start)) for tone, start, end in _stack(chart.series, row, scale[-1])]
        for row in chart.rows
    ]
    return _over_time(chart, scale, pieces, [])


def _lines(chart: Chart) -> Drawing:
    scale = tick_values(max(value for row in chart.rows for value in row.values), whole=chart.whole)
    pieces = [
        [
            Piece(f"{series.tone} faint" if row.faint else series.tone, share(1 - value / scale[-1]))
            for series, value in zip(chart.series, row.values, strict=False)
        ]
        for row in chart.rows
    ]
    points = [(index, share((index + 0.5) / len(pieces)), dots) for index, dots in enumerate(pieces) if dots]
    segments = [
        Segment(f"{series.tone} gap" if last - first > 1 else series.tone, x1, left[n].start, x2, right[n].start)
        for n, series in enumerate(chart.series)
        for (first, x1, left), (last, x2, right) in pairwise(points)
    ]
    return _over_time(chart, scale, pieces, segments)


def _over_time(chart: Chart, scale: list[float], pieces: list[list[Piece]], segments: list[Segment]) -> Drawing:
    count = len(chart.rows)
    thickness = min(_FILL, _WIDEST * count)
    return Drawing(
        height=_HEIGHT,
        x_ticks=category_ticks([row.caption for row in chart.rows]),
        y_ticks=value_ticks(scale, chart.tick_text, upward=True),
        marks=[
            Mark(row.url, chart.describe(row), share(index / count), pieces=pieces[index])
            for index, row in enumerate(chart.rows)
            if row.values
        ],
        slot=share(1 / count),
        inset=share((1 - thickness) / 2),
        thickness=share(thickness),
        segments=segments,
    )


def _bars(chart: Chart) -> Drawing:
    rows = chart.filled_rows[:BARS]
    scale = tick_values(max(sum(row.values) for row in rows), whole=chart.whole)
    marks = []
    for index, row in enumerate(rows):
        stack = _stack(chart.series, row, scale[-1])
        pieces = [Piece(tone, share(start), share(end - start)) for tone, start, end in stack]
        y = str(index * _BAR_PITCH)
        marks.append(Mark(row.url, chart.describe(row), "0", y, pieces, row.label, row.caption))
    return Drawing(len(rows) * _BAR_PITCH, value_ticks(scale, chart.tick_text, upward=False), [], marks)


def _grid(chart: Chart) -> Drawing:
    """The rows are the hours of a week. Shades follow the square root, or one busy hour would pale all others."""
    highest = max(row.values[0] for row in chart.filled_rows)
    marks = []
    for index, row in enumerate(chart.rows):
        if row.values:
            shade = Piece(f"shade-{ceil(SHADES * sqrt(row.values[0] / highest))}", "")
            day, hour = divmod(index, 24)
            marks.append(Mark(row.url, chart.describe(row), share(hour / 24), str(day * _CELL_HEIGHT), [shade]))
    return Drawing(
        height=len(WEEKDAYS) * _CELL_HEIGHT,
        x_ticks=category_ticks([f"{hour:02}" for hour in range(24)]),
        y_ticks=[Tick(share((day + 0.5) / len(WEEKDAYS)), name[:3]) for day, name in enumerate(WEEKDAYS)],
        marks=marks,
        slot=share(1 / 24),
        highest=chart.tick_text(highest),
    )


def _stack(series: Sequence[Series], row: Row, top: float) -> Iterator[tuple[str, float, float]]:
    """Each series' tone, start and end, as fractions of the axis."""
    edges = pairwise(accumulate((value / top for value in row.values), initial=0.0))
    return ((each.tone, start, end) for each, (start, end) in zip(series, edges, strict=False) if end > start)
