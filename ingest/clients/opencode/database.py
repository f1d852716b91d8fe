"""OpenCode's database, read in place. It also holds sign-in tokens, so SQLite is told to refuse every other table."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path

from msgspec.json import Decoder

from ingest.batch import record_key
from ingest.clients.logs import UnknownShape
from ingest.clients.opencode.records import Permission, Session, Stamps, Stored, Times
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.walking import OnError

_TABLES = ("session", "message", "part", "sqlite_master")
_NEWER = "session_v2"
_PERMISSIONS = Decoder(list[Permission])
# Rows change in place, but only those of the last few messages, which the indexes find without a scan.
_STAMPS = """
    SELECT s.id, (SELECT count(*) FROM part WHERE session_id = s.id), s.time_updated, s.title, (
        SELECT group_concat(m.id || m.time_updated || length(m.data) || (
            SELECT coalesce(max(time_updated), 0) || total(length(CAST(data AS BLOB))) FROM part WHERE message_id = m.id
        )) FROM (SELECT * FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 3) m
    ) FROM session s ORDER BY s.time_created"""


class Database:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._execute = connection.execute

    def session(self, id: str) -> Session | None:
        sql = "SELECT parent_id, directory, title, version, permission, time_created FROM session WHERE id = ?"
        for parent, folder, title, version, permission, created in self._execute(sql, [id]):
            rules = decode_part((permission or "").encode(), _PERMISSIONS)
            return Session(id, parent, folder or "", title or "", version or "", rules, Times(created))
        return None

    def messages(self, session: str) -> Iterator[Stored]:
        sql = "SELECT id, time_created, CAST(data AS BLOB) FROM message WHERE session_id = ? ORDER BY time_created, id"
        for id, created, data in self._execute(sql, [session]):
            yield Stored(id, created, data or b"", self._parts(id))

    def original(self, session: Session, copied_at: int) -> str:
        sql = """
            SELECT s.id FROM session s WHERE s.time_created <= :at AND s.id != :id
            AND EXISTS (SELECT 1 FROM message WHERE session_id = s.id AND time_created = :at)
            ORDER BY s.time_created LIMIT 1"""
        return next((str(id) for (id,) in self._execute(sql, {"at": copied_at, "id": session.id})), "")

    def _parts(self, message: str) -> Iterator[tuple[str, bytes]]:
        yield from self._execute("SELECT id, CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id", [message])


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """With no log beside it nobody is writing, and opening it as immutable leaves no files in the client's folder."""
    in_use = any(os.path.exists(f"{path}-{ending}") for ending in ("wal", "journal"))
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={int(not in_use)}", uri=True)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")
            connection.set_authorizer(_authorise)
            yield connection
    except sqlite3.Error as error:
        problem = UnknownShape() if str(error).startswith("no such") else error
        raise OSError(errno.EIO, str(problem), str(path)) from error


def stamps(path: Path, on_error: OnError) -> Stamps:
    try:
        logged = os.stat(f"{path}-wal") if os.path.exists(f"{path}-wal") else None
        state = [(each.st_size, each.st_mtime_ns) for each in (path.stat(), logged) if each]
        found, is_newer = _stamps(path, tuple(state))
    except OSError as error:
        on_error(error)
        return {}
    if is_newer:
        on_error(OSError(errno.EIO, f"part of {UnknownShape()}", str(path)))
    return found


@lru_cache(maxsize=8)
def _stamps(path: Path, state: object) -> tuple[Stamps, bool]:
    with connected(path) as connection:
        is_newer = bool(connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [_NEWER]).fetchall())
        rows = connection.execute(_STAMPS)
        return {id: (parts, record_key(*map(str, rest))) for id, parts, *rest in rows if _is_name(id)}, is_newer


def _is_name(id: object) -> bool:
    return isinstance(id, str) and id.replace("-", "_").isidentifier()


def _authorise(action: int, table: str | None, column: str | None, database: str | None, trigger: str | None) -> int:
    reads = action == sqlite3.SQLITE_READ and table in _TABLES
    allowed = reads or action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION)
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
