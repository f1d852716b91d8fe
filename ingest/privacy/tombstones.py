"""The hashes of what was forgotten.

A tombstone stands for a record (its own key), a session, a session that lost some of its records,
or everything before a time.
"""

import json
from collections.abc import Iterable, Mapping

from django.db import connection

from ingest.batch import record_key
from ingest.models import Tombstone

_HORIZON = record_key("horizon")


def bury_records(keys: Iterable[int]) -> None:
    _bury((key, 0) for key in keys)


def bury_sessions(own_since: Mapping[str, int]) -> None:
    """A fork's records from before its time are copies, which are not forgotten with it."""
    _bury((record_key("session", session), at) for session, at in own_since.items())


def mark_trimmed(sessions: Iterable[str]) -> None:
    _bury((record_key("trimmed", session), 0) for session in sessions)


def raise_horizon(at: int) -> None:
    Tombstone.objects.update_or_create(key=_HORIZON, defaults={"at": max(at, horizon())})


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
    with connection.cursor() as cursor:
        sql = "SELECT key FROM ingest_tombstone WHERE key IN (SELECT value FROM json_each(%s))"
        return {key for (key,) in cursor.execute(sql, [json.dumps(list(keys))]).fetchall()}


def _time_of(key: int) -> int | None:
    return Tombstone.objects.filter(key=key).values_list("at", flat=True).first()


def _bury(rows: Iterable[tuple[int, int]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany("INSERT OR IGNORE INTO ingest_tombstone (key, at) VALUES (%s, %s)", list(rows))
