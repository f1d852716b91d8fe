"""One recent copy of the database. Forgetting deletes it with the other backups, and it is then made anew."""

import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from django.db import connection

from ingest import clock
from ingest.folders import data_folder, private_folder
from ingest.lock import ingest_lock

_SPARE_BYTES = 100 * 2**20
_GROWTH = 1.1
_CONTENTS = """
    SELECT (SELECT count(*) FROM ingest_session),
           (SELECT count(*) || ' ' || total(decided_at) FROM detection_proposal WHERE state != 'pending'),
           (SELECT count(*) || ' ' || total(state = 'written') FROM skilldash_change),
           (SELECT count(*) FROM detection_lastrefresh WHERE stamp != '')"""


def recent_path() -> Path:
    return data_folder() / "backups" / "skilldash.sqlite3.recent"


def open_copy(path: Path) -> closing[sqlite3.Connection]:
    """It is only read, and no log is made beside it."""
    return closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True))


def is_sound(database: sqlite3.Connection) -> bool:
    with suppress(sqlite3.DatabaseError):
        return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    return False


def sound_backup() -> Path | None:
    """The latest that can be used, be it the recent one or one from before an upgrade."""
    found = [path for path in (recent_path(), *recent_path().parent.glob("skilldash-*.sqlite3")) if path.is_file()]
    for path in sorted(found, key=lambda path: path.stat().st_mtime, reverse=True):
        with open_copy(path) as copy:
            if path.stat().st_size and is_sound(copy):
                return path
    return None


def keep_backup(now: int) -> None:
    """A damaged database never replaces a sound copy, and a failure here stops nothing."""
    if connection.in_atomic_block:  # The copy would wait for the transaction for ever.
        return
    part = recent_path().with_suffix(".part")
    with suppress(OSError, sqlite3.DatabaseError), ingest_lock():
        connection.ensure_connection()
        if not _is_due(now) or not _has_room():
            return
        private_folder("backups")
        try:
            part.unlink(missing_ok=True)
            part.touch(0o600)
            with closing(sqlite3.connect(part)) as copy:
                copy.execute("PRAGMA journal_mode=OFF")
                connection.connection.backup(copy)
                sound = is_sound(copy)
            if sound:
                part.replace(recent_path())
        finally:
            part.unlink(missing_ok=True)


def restore_backup() -> None:
    """Into a database that is missing or empty. The caller holds the ingest lock."""
    if path := sound_backup():
        with open_copy(path) as copy:
            copy.backup(connection.connection)
        connection.connection.execute("PRAGMA journal_mode=WAL")
        day = clock.local_date(path.stat().st_mtime_ns // 1_000_000)
        print(f"The database was missing or empty, so its backup of {day} has taken its place.", file=sys.stderr)


def _is_due(now: int) -> bool:
    """Daily, after a decision, and when a tenth more sessions are stored."""
    sessions, *decisions = connection.connection.execute(_CONTENTS).fetchone()
    with suppress(OSError, sqlite3.DatabaseError):
        age = abs(now - recent_path().stat().st_mtime_ns // 1_000_000)
        with open_copy(recent_path()) as copy:
            saved_sessions, *saved_decisions = copy.execute(_CONTENTS).fetchone()
        return bool(age > clock.DAY or decisions != saved_decisions or sessions > saved_sessions * _GROWTH)
    return True


def _has_room() -> bool:
    [(size,)] = connection.connection.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    return bool(shutil.disk_usage(data_folder()).free > size + _SPARE_BYTES)
