from typing import Any

from django import template

from skilldash.charts.chart import Chart, Shape
from skilldash.charts.geometry import SHADES, draw
from skilldash.usage import wording

register = template.Library()
register.filter("compact", wording.compact)
register.filter("share", wording.percent)


@register.inclusion_tag("charts/chart.html")
def chart(chart: Chart) -> dict[str, Any]:
    rows = chart.filled_rows
    drawing = draw(chart) if rows else None
    across, upward = (chart.quantity, chart.category) if chart.shape == Shape.BARS else (chart.category, chart.quantity)
    return {
        "chart": chart,
        "rows": rows,
        "drawing": drawing,
        "undrawn": len(rows) - len(drawing.marks) if drawing else 0,
        "marks_template": f"charts/_{chart.shape}.html",
        "across": across,
        "upward": upward,
        "shades": range(1, SHADES + 1),
    }
