"""The hashes of what was forgotten.

A tombstone stands for a record (its own key), a session, a session that lost some of its records,
or everything before a time. Each is written to the ledger first.
"""

from collections.abc import Iterable, Mapping

from django.db import connection, transaction

from ingest.batch import record_key
from ingest.models import Tombstone
from ingest.privacy import ledger
from ingest.privacy.loss import among

_HORIZON = record_key("horizon")
_IN_STEP = record_key("ledger")  # Not a tombstone: it holds the length of the ledger that the table agrees with.


def bury_records(keys: Iterable[int]) -> None:
    _bury((key, 0) for key in keys)


def bury_sessions(own_since: Mapping[str, int]) -> None:
    """A fork's records from before its time are copies, which are not forgotten with it."""
    _bury((record_key("session", session), at) for session, at in own_since.items())


def mark_trimmed(sessions: Iterable[str]) -> None:
    _bury((record_key("trimmed", session), 0) for session in sessions)


def raise_horizon(at: int) -> None:
    if at > horizon():
        _record([(_HORIZON, at)])


def horizon() -> int:
    """Nothing from before this time is read."""
    return _time_of(_HORIZON) or 0


def buried_since(session: str) -> int | None:
    """None for a session that was not forgotten."""
    return _time_of(record_key("session", session))


def buried_sessions(sessions: Iterable[str]) -> set[str]:
    by_key = {record_key("session", session): session for session in sessions}
    return {by_key[key] for key in buried(by_key)}


def is_trimmed(session: str) -> bool:
    return _time_of(record_key("trimmed", session)) is not None


def buried(keys: Iterable[int]) -> set[int]:
    return set(Tombstone.objects.filter(key__in=among(keys)).values_list("key", flat=True))


def _time_of(key: int) -> int | None:
    return Tombstone.objects.filter(key=key).values_list("at", flat=True).first()


def is_in_step() -> bool:
    """False if the table or the ledger was lost or replaced, or if forgetting was cut short between the two."""
    agreed = _time_of(_IN_STEP)
    return agreed == ledger.length() if agreed else not (ledger.length() or Tombstone.objects.exists())


def catch_up() -> bool:
    """Give the table and the ledger what only the other has. True if the table gained something."""
    stored = dict(Tombstone.objects.exclude(key=_IN_STEP).values_list("key", "at"))
    written = dict(sorted(ledger.read()))  # Of several horizons the latest counts.
    ledger.append([(key, at) for key, at in stored.items() if written.get(key, -1) < at])
    missing = [(key, at) for key, at in written.items() if stored.get(key, -1) < at]
    _store([*missing, (_IN_STEP, ledger.length())])
    return bool(missing)


def _bury(rows: Iterable[tuple[int, int]]) -> None:
    wanted = dict(rows)
    if new := wanted.keys() - buried(wanted):
        _record([(key, wanted[key]) for key in new])


def _record(rows: list[ledger.Row]) -> None:
    was_in_step = is_in_step()
    ledger.append(rows)
    _store([*rows, (_IN_STEP, ledger.length())] if was_in_step else rows)


def _store(rows: list[ledger.Row]) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany("INSERT OR REPLACE INTO ingest_tombstone (key, at) VALUES (%s, %s)", rows)
