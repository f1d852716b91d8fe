"""Filters for times, numbers and text, available in every template."""

from functools import cache
from pathlib import Path

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore

from detection.asking.tokens import count_tokens
from ingest import clock
from ingest.redaction import redact
from skilldash.usage.wording import counted, day_of

register = template.Library()

_HOUR = 60 * clock.MINUTE
_SPANS = (
    ("year", 365 * clock.DAY),
    ("month", 30 * clock.DAY),
    ("day", clock.DAY),
    ("hour", _HOUR),
    ("minute", clock.MINUTE),
)


@register.filter
def day(at: int | None) -> str:
    return day_of(at) if at else ""


@register.filter
def moment(at: int | None) -> str:
    return f"{day(at)}, {clock.local_time(at):%H:%M}" if at else ""


@register.filter
def ago(at: int | None) -> str:
    """Such as "3 days ago", or "in 3 days" for a time to come."""
    if not at:
        return "never"
    passed = clock.now() - at
    for unit, length in _SPANS:
        if abs(passed) >= length:
            span = counted(round(abs(passed) / length), unit)
            return f"{span} ago" if passed > 0 else f"in {span}"
    return "just now"


@register.filter
def duration(milliseconds: float | None) -> str:
    if not isinstance(milliseconds, int | float):
        return ""
    seconds = round(milliseconds / 1000)
    if seconds < 60:
        return f"{seconds} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@register.filter
def percent(share: float | None) -> str:
    return f"{share:.0%}" if isinstance(share, int | float) else ""


@register.filter
def tokens(text: str) -> int:
    return count_tokens(text)


@register.filter
def number(value: float | None) -> str:
    return f"{value:,.0f}" if isinstance(value, int | float) else ""


@register.filter
def short_path(path: str | Path) -> str:
    """With `~` for the home folder."""
    home = Path.home()
    return str("~" / Path(path).relative_to(home)) if Path(path).is_relative_to(home) else str(path)


@register.filter
def redacted(text: str) -> str:
    return redact(text)


@register.filter
def with_code(sentence: str) -> SafeString:
    """A message that is also shown on terminals, with what stands between backticks set as code."""
    parts = enumerate(str(sentence).split("`"))
    return format_html_join(
        "", "{}", ([format_html("<code>{}</code>", part) if at % 2 else part] for at, part in parts)
    )


@register.filter
def markdown(text: str) -> SafeString:
    """Raw HTML stays text, and no image is fetched. Show the result inside `.prose`."""
    return SafeString(_renderer().render(text))


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("js-default").disable("image")
    renderer.core.ruler.push("fit_page", _fit_page)
    return renderer


def _fit_page(state: StateCore) -> None:
    """Headings go below the page's own, and table cells lose the style attribute that our policy forbids."""
    for token in state.tokens:
        token.attrs.pop("style", None)
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"


@register.simple_tag
def tally(count: int) -> SafeString:
    """A count in tally marks, up to five bundles of five. The number itself belongs beside it."""
    bundles, loose = divmod(min(count, 25), 5)
    strokes = [f"M{bundle * 20 + 2.5 + mark * 3.5} 1v10" for bundle in range(bundles) for mark in range(4)]
    strokes += [f"M{bundle * 20 + 0.5} 9l14.5-6" for bundle in range(bundles)]
    strokes += [f"M{bundles * 20 + 2.5 + mark * 3.5} 1v10" for mark in range(loose)]
    width = bundles * 20 + (round(loose * 3.5) + 5 if loose else 0)
    svg = '<svg class="tally" width="{}" height="12" aria-hidden="true"><path d="{}"/></svg>'
    return format_html(svg, width, "".join(strokes))
