"""A chart as HTML and SVG. Jinja2 draws it, because Django's templates took five times as long over the marks."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.safestring import SafeString

from skilldash.charts.chart import Chart, Shape
from skilldash.charts.geometry import SHADES, draw

if TYPE_CHECKING:
    from jinja2 import Template


def as_html(chart: Chart) -> SafeString:
    rows = chart.filled_rows
    drawing = draw(chart) if rows else None
    across, upward = (chart.quantity, chart.category) if chart.shape == Shape.BARS else (chart.category, chart.quantity)
    html = _template().render(
        chart=chart,
        rows=rows,
        drawing=drawing,
        undrawn=len(rows) - len(drawing.marks) if drawing else 0,
        marks_template=f"_{chart.shape}.html.j2",
        across=across,
        upward=upward,
        shades=range(1, SHADES + 1),
    )
    return SafeString(html)


@cache
def _template() -> "Template":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(settings.ASSETS / "templates" / "charts")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)
    return environment.get_template("chart.html.j2")
