"""Every stored time is Unix milliseconds."""

import time
from datetime import UTC, date, datetime

MINUTE = 60_000
DAY = 86_400_000


def now() -> int:
    return time.time_ns() // 1_000_000


def milliseconds(moment: datetime) -> int:
    """A time without a zone is UTC."""
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return round(moment.timestamp() * 1000)


def local_time(at: int) -> datetime:
    return datetime.fromtimestamp(at / 1000, UTC).astimezone()


def local_date(at: int) -> date:
    return local_time(at).date()


def iso_time(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
