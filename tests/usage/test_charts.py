from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldash.charts.axes import tick_values
from skilldash.charts.chart import Chart, Row, Series, Shape
from skilldash.charts.geometry import draw
from skilldash.usage.periods import Grain, periods
from skilldash.usage.wording import compact, rate


def chart(shape, *values):
    rows = [Row(f"row {index}", "/", each, ("1",)) for index, each in enumerate(values)]
    return Chart("c", "Title", shape, "Day", "Turns", (Series("A", "a"), Series("B", "b")), ("A",), rows, "None.")


@settings(derandomize=True)
@given(st.integers(0, 10**12))
def test_it_covers_any_count_with_a_few_whole_ticks(highest):
    ticks = tick_values(highest, whole=True)
    assert ticks[0] == 0 and highest <= ticks[-1] <= max(1, 2 * highest) and 2 <= len(ticks) <= 6
    assert all(tick == int(tick) for tick in ticks)


def test_it_ends_the_axis_of_a_full_rate_at_one():
    assert tick_values(1.0, whole=False)[-1] == pytest.approx(1)


def test_it_stacks_columns_from_the_baseline_and_skips_empty_days():
    marks = draw(chart(Shape.COLUMNS, (1, 3), (), (2, 0), ())).marks
    assert [mark.x for mark in marks] == ["0%", "50%"]
    assert [(piece.start, piece.length) for piece in marks[0].pieces] == [("75%", "25%"), ("0%", "75%")]
    assert [piece.tone for piece in marks[1].pieces] == ["a"]


def test_it_marks_a_line_that_crosses_days_without_data():
    segments = draw(chart(Shape.LINES, (1, 0), (2, 0), (), (0, 0))).segments
    assert [segment.tone for segment in segments] == ["a", "a gap", "b", "b gap"]


def test_it_draws_ten_bars_at_most():
    assert len(draw(chart(Shape.BARS, *[(1, 1)] * 12)).marks) == 10


def test_it_cuts_the_outer_weeks_to_the_range():
    weeks = periods(date(2026, 3, 4), date(2026, 3, 10), Grain.WEEK)
    assert [(week.key, week.first.day, week.last.day) for week in weeks] == [
        ("2026-03-02", 4, 8),
        ("2026-03-09", 9, 10),
    ]


def test_it_words_figures_without_misleading():
    assert [rate(1, 2000), rate(1999, 2000), rate(0, 0)] == ["<0.1% (1 of 2,000)", ">99.9% (1,999 of 2,000)", "–"]
    assert [compact(each) for each in (0, 999, 1500, 999_900, 2_340_000_000)] == ["0", "999", "1.5k", "1M", "2.34B"]
