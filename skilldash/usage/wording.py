"""Figures as people read them."""

from datetime import date

from ingest.clock import local_date

NOTHING = "–"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None) -> str:
    if share is None:
        return NOTHING
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def rate(part: int, whole: int) -> str:
    """A rate is never shown without its denominator."""
    return f"{percent(part / whole)} ({part:,} of {whole:,})" if whole else NOTHING


def compact(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= size * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.3g}"


def dollars(usd: float | None) -> str:
    if usd is None:
        return NOTHING
    return "<$0.01" if 0 < usd < 0.005 else f"${usd:,.2f}" if usd < 99.995 else f"${usd:,.0f}"


def duration(ms: float | None) -> str:
    if ms is None:
        return NOTHING
    seconds = round(ms / 1000)
    if seconds < 60:
        return f"{ms / 1000:.1f} s"
    if seconds < 3600:
        return f"{seconds // 60} min {seconds % 60} s"
    return f"{seconds // 3600} h {seconds % 3600 // 60} min"


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def day_of(at: int) -> str:
    return day_name(local_date(at))
