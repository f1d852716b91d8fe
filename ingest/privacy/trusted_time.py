"""The time that retention goes by. It follows the clock, but waits out a leap: deleting cannot be taken back."""

from contextlib import suppress
from pathlib import Path

from django.db.models import Max

from ingest import clock
from ingest.folders import data_folder
from ingest.models import Session
from ingest.privacy.withheld import reconsider

_LEAP = 14 * clock.DAY
_WAIT = 7 * clock.DAY
_ANOTHER = 180 * clock.DAY  # A further leap as large as this starts the wait again.
_STEP = 60 * clock.MINUTE  # Less than this is not worth a write.


def trusted_time(now: int) -> int:
    trusted, doubted_since = _saved() or (_last_digest() or now, 0)
    if now - trusted > _LEAP and not (doubted_since and _WAIT <= now - doubted_since < _ANOTHER):
        if not doubted_since or not 0 <= now - doubted_since < _ANOTHER:
            _save(trusted, now)
        return trusted
    if now < trusted - clock.DAY:  # What a clock that was ahead has pruned can be read again.
        reconsider()
    if doubted_since or abs(now - trusted) > _STEP or not _path().exists():
        trust(now)
    return now


def trust(now: int) -> None:
    _save(now, 0)


def _path() -> Path:
    return data_folder() / "clock.trusted"


def _saved() -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        trusted, doubted_since = map(int, _path().read_bytes().split())
        return trusted, doubted_since
    return None


def _save(trusted: int, doubted_since: int) -> None:
    with suppress(OSError):
        _path().write_text(f"{trusted} {doubted_since}\n", encoding="ascii")


def _last_digest() -> int:
    return int(Session.objects.aggregate(last=Max("digested_at", default=0))["last"]) // 1_000_000
