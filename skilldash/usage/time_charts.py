"""The charts whose horizontal axis is time."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from ingest.vocabulary import MessageKind, Route
from skilldash.charts.chart import Chart, Row, Series, Shape
from skilldash.charts.geometry import WEEKDAYS
from skilldash.usage.activity import Totals
from skilldash.usage.periods import Period
from skilldash.usage.window import Window
from skilldash.usage.wording import compact, day_name, rate

ROUTES = {
    Route.TYPED: Series("Typed", "tone-1"),
    Route.MODEL: Series("Chosen by the model", "tone-2"),
    Route.AGENT: Series("Used by an agent", "tone-3"),
}
_FEW = 10  # A rate of fewer cases is drawn hollow.
_DAYS_WITHOUT_YEARS = 270

Figures = TypeVar("Figures")
Point = tuple[Sequence[float], Sequence[str], bool]  # A row's values and cells, and whether it is faint.


def activity(window: Window, totals: Mapping[str, Totals]) -> Chart:
    def point(each: Totals) -> Point:
        values = (each.turns - each.automated_turns, each.automated_turns)
        return values, _numbers(*values, each.sessions, each.calls), False

    return Chart(
        id="activity",
        title=f"Activity by {window.grain}",
        shape=Shape.COLUMNS,
        category=window.grain.title(),
        quantity="Turns",
        series=(Series("By a person", "tone-1"), Series("Headless", "tone-3")),
        headings=("Turns by a person", "Headless turns", "Sessions", "Calls"),
        rows=_rows(window, totals, point),
        empty="No session was active in this range.",
    )


def week(window: Window, turns: Mapping[tuple[int, int], int], zone: str) -> Chart:
    def row(day: int, hour: int) -> Row:
        if not (count := turns.get((day, hour))):
            return Row("", "", (), ())
        label = f"{WEEKDAYS[day]}, {hour:02}:00 to {hour + 1:02}:00"
        return Row(label, window.sessions_url(weekday=day, hour=hour), (count,), _numbers(count))

    return Chart(
        id="week",
        title="Turns by weekday and hour",
        shape=Shape.GRID,
        category=f"Hour ({zone})",
        quantity="Weekday",
        series=(),
        headings=("Turns",),
        rows=[row(day, hour) for day in range(len(WEEKDAYS)) for hour in range(24)],
        empty="There were no turns in this range.",
    )


def activations(window: Window, counts: Mapping[str, Mapping[str, int]]) -> Chart:
    def point(routes: Mapping[str, int]) -> Point:
        values = [routes.get(route, 0) for route in ROUTES]
        return values, _numbers(*values), False

    return Chart(
        id="activations",
        title=f"Skill activations by {window.grain}",
        shape=Shape.COLUMNS,
        category=window.grain.title(),
        quantity="Activations",
        series=list(ROUTES.values()),
        headings=[series.label for series in ROUTES.values()],
        rows=_rows(window, counts, point, lambda _: {"skill": "*"}),
        empty="No skill was loaded in this range.",
    )


def failures(window: Window, totals: Mapping[str, Totals]) -> Chart:
    def point(each: Totals) -> Point:
        values = () if each.failure_rate is None else (each.failure_rate,)
        return values, (rate(each.failed_calls, each.known_calls),), each.known_calls < _FEW

    return Chart(
        id="failures",
        title="Call failure rate",
        shape=Shape.LINES,
        category=window.grain.title(),
        quantity="Share of calls",
        series=(Series("Failed", "tone-4"),),
        headings=("Failed calls",),
        rows=_rows(window, totals, point, lambda each: {"failed": 1} if each.failed_calls else {}),
        empty="There were no calls in this range.",
        note=f"Refused, denied and interrupted calls are not failures. Hollow: under {_FEW} calls.",
        tick_text=_percent_tick,
        whole=False,
    )


def corrections(window: Window, totals: Mapping[str, Totals]) -> Chart:
    def point(each: Totals) -> Point:
        counts = (each.corrections, each.interruptions) if each.turns else ()
        return [n / each.turns for n in counts], [rate(n, each.turns) for n in counts], each.turns < _FEW

    def behind(each: Totals) -> dict[str, str]:
        return {"kind": MessageKind.CORRECTION} if each.corrections else {}

    return Chart(
        id="corrections",
        title="Corrections and interruptions per turn",
        shape=Shape.LINES,
        category=window.grain.title(),
        quantity="Per 100 turns",
        series=(Series("Corrections", "tone-2"), Series("Interruptions", "tone-5")),
        headings=("Corrections", "Interruptions"),
        rows=_rows(window, totals, point, behind),
        empty="There were no turns in this range.",
        note=f"A message can be relabelled on its session's page. Hollow: under {_FEW} turns.",
        tick_text=lambda value: f"{100 * value:.3g}",
        whole=False,
    )


def tokens(window: Window, totals: Mapping[str, Totals]) -> Chart:
    def point(each: Totals) -> Point:
        values = (each.output_tokens, each.input_tokens, each.cache_write_tokens)
        cells = _numbers(*values, each.cache_read_tokens, each.tokens, each.agent_tokens)
        return values if each.tokens else (), cells, False

    return Chart(
        id="tokens",
        title=f"Tokens by {window.grain}",
        shape=Shape.COLUMNS,
        category=window.grain.title(),
        quantity="Tokens",
        series=(Series("Output", "tone-1"), Series("Input", "tone-2"), Series("Cache writes", "tone-3")),
        headings=("Output", "Input", "Cache writes", "Cache reads", "In all", "Of those, by subagents"),
        rows=_rows(window, totals, point),
        empty="No token counts were recorded in this range.",
        note="Counted once per reply. Cache reads would dwarf the rest, so they are given but not drawn.",
        tick_text=compact,
    )


def _rows(
    window: Window,
    figures: Mapping[str, Figures],
    point: Callable[[Figures], Point],
    behind: Callable[[Figures], Mapping[str, object]] = lambda _: {},
) -> list[Row]:
    """`behind` gives the filters, other than the dates, that lead to a period's sessions."""
    rows = []
    by_month = (window.periods[-1].last - window.periods[0].first).days > _DAYS_WITHOUT_YEARS
    for period in window.periods:
        caption = f"{period.first:%b %Y}" if by_month else f"{period.first.day} {period.first:%b}"
        if (found := figures.get(period.key)) is None:
            rows.append(Row("", "", (), (), caption))
        else:
            values, cells, faint = point(found)
            url = window.sessions_url(since=period.first, until=period.last, **behind(found))
            rows.append(Row(_label(period), url, values, cells, caption, faint))
    return rows


def _label(period: Period) -> str:
    if period.first == period.last:
        return f"{period.first:%a} {day_name(period.first)}"
    return f"{period.first.day} {period.first:%b} to {day_name(period.last)}"


def _numbers(*values: int) -> list[str]:
    return [f"{value:,}" for value in values]


def _percent_tick(value: float) -> str:
    return f"{100 * value:.3g}%"
