"""Reading the values of options that several commands share. A bad one is a `UserError`, not a page of usage."""

import re
from collections.abc import Collection
from datetime import date, datetime, time

from ingest.clock import DAY, local_time
from ingest.errors import UserError
from ingest.models import Project
from ingest.projects import find_project

_SPAN = re.compile(r"(\d{1,6}) ?([hdwy]?)")
_UNITS = {"h": DAY // 24, "d": DAY, "": DAY, "w": 7 * DAY, "y": 365 * DAY}


def parse_date(text: str, option: str, *, end_of_day: bool = False) -> int:
    """An ISO 8601 date or time, in the user's zone unless it names another."""
    try:
        moment = datetime.fromisoformat(text)
        if end_of_day and len(text) <= len("2026-03-02"):
            moment = datetime.combine(date.fromisoformat(text), time.max)
        at = int(moment.timestamp() * 1000)
        local_time(at + 2 * DAY)  # Days are counted on from it, which fails at the end of the calendar.
        return at
    except (ValueError, OverflowError, OSError):
        raise UserError(f"{option} takes a date such as 2026-03-02, not {text!r}.") from None


def parse_as_of(text: str | None) -> int | None:
    """The last moment that counts. A date includes its whole day."""
    return None if text is None else parse_date(text, "--as-of", end_of_day=True)


def parse_since(text: str | None, until: int) -> int | None:
    """The first moment that counts: a span back from `until`, or a date."""
    if text is None:
        return None
    if (span := _SPAN.fullmatch(text.lower())) and int(span[1]):
        return max(0, until - int(span[1]) * _UNITS[span[2]])
    try:
        since = parse_date(text, "--since")
    except UserError:
        raise UserError(f"--since takes a span such as 12h, 14d or 6w, or a date, not {text!r}.") from None
    if since > until:
        raise UserError(f"--since {text} is later than the end of the period.")
    return since


def parse_project(text: str | None) -> Project | None:
    """Call it after ingesting: the project may be new."""
    return None if text is None else find_project(text)


def parse_count(text: str | None, option: str) -> int | None:
    if text is not None and not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise UserError(f"{option} takes a whole number from 1, not {text!r}.")
    return None if text is None else int(text)


def parse_choice(text: str | None, option: str, choices: Collection[str]) -> str:
    """Empty if the option was not given."""
    if text is not None and text not in choices:
        raise UserError(f"{option} takes one of {', '.join(choices)}, not {text!r}.")
    return text or ""
