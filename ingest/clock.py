"""Every stored time is Unix milliseconds."""

import time
from datetime import UTC, date, datetime

MINUTE = 60_000
DAY = 86_400_000


def now() -> int:
    return time.time_ns() // 1_000_000


def parse_time(text: str) -> int:
    """Read ISO 8601. A time without a zone is UTC. Raises ValueError."""
    return milliseconds(datetime.fromisoformat(text))


def milliseconds(moment: datetime) -> int:
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC)
    return round(moment.timestamp() * 1000)


def local_time(at: int) -> datetime:
    return datetime.fromtimestamp(at / 1000, UTC).astimezone()


def local_date(at: int) -> date:
    return local_time(at).date()


def iso_time(at: int) -> str:
    return datetime.fromtimestamp(at / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
