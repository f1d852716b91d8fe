"""Rebuilding a damaged database from what is readable of it, its backup, and the transcripts."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from django.db import connection
from filelock import Timeout

from ingest.errors import UserError
from ingest.folders import database_path, private_folder
from ingest.lock import ingest_lock, named_lock
from ingest.models import Call, Project, Session
from skilldash.backups import is_sound, open_copy, sound_backup
from skilldash.database import prepare_database, shipped_migrations
from skilldash.doctor.findings import Finding, Level
from skilldash.doctor.salvage import salvage
from skilldash.doctor.storage import AREA
from skilldash.updating import update
from skilldash.usage.wording import counted

# What is worked out from the rest. Without their bookmarks, the transcripts that still exist are read again.
_DERIVED = ("ingest_source", "ingest_searchentry", "detection_lastrefresh", "detection_minedproject")


def repair(now: int) -> Iterator[Finding]:
    connection.close()
    with ExitStack() as locks:
        locks.enter_context(ingest_lock())
        if not _is_damaged():
            yield Finding(AREA, Level.GOOD, "It is not damaged, so nothing was repaired.")
            return
        try:
            locks.enter_context(named_lock("serve").acquire(timeout=0))
        except Timeout as error:
            raise UserError("The dashboard has the database open. Stop it, and run the repair again.") from error
        locks.enter_context(named_lock("writer"))
        kept = private_folder("backups") / f"damaged-{now}.sqlite3"
        how = _rebuild(kept)
        prepare_database()
        saved = f"{counted(Session.objects.listed().count(), 'session')} and {counted(Call.objects.count(), 'call')}"
        update()
    where = f" The damaged file is kept as {kept}." if kept.exists() else ""
    yield Finding(AREA, Level.GOOD, f"Saved {saved} {how}, then read the transcripts again.{where}")


def _is_damaged() -> bool:
    with closing(sqlite3.connect(database_path())) as database:
        return not is_sound(database)


def _rebuild(kept: Path) -> str:
    """The damaged file stays in its place until the new one is whole. Returns where the rows came from."""
    path, new_path, backup = database_path(), kept.with_name("rebuilt.sqlite3.part"), sound_backup()
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copy(f"{path}{suffix}", f"{kept}{suffix}")
    new_path.unlink(missing_ok=True)
    with ExitStack() as stack:
        damaged, new = (stack.enter_context(closing(sqlite3.connect(each))) for each in (kept, new_path))
        new.executescript("PRAGMA page_size=16384; PRAGMA journal_mode=OFF")
        gaps = salvage(damaged, stack.enter_context(open_copy(backup)) if backup else None, new)
        if gaps is not None:
            _make_whole(new, gaps)
            new.commit()
            new.execute("PRAGMA journal_mode=WAL")
    if gaps is None:
        new_path.write_bytes(b"")  # An empty database is restored from the backup, or else created.
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    new_path.replace(path)
    if gaps is None:
        return "from the backup" if backup else "from the file, which was not readable at all"
    return "from what was readable and from the backup" if backup and gaps else "from what was readable"


def _make_whole(new: sqlite3.Connection, gaps: list[str]) -> None:
    if "django_migrations" in gaps and not new.execute("SELECT 1 FROM django_migrations").fetchone():
        sql = "INSERT INTO django_migrations (app, name, applied) VALUES (?, ?, datetime())"
        new.executemany(sql, sorted(shipped_migrations()))
    for table in _DERIVED:
        new.execute(f"DELETE FROM {table}")
    while orphans := new.execute("PRAGMA foreign_key_check").fetchall():
        for table, rowid, parent, number in orphans:
            _adopt(new, table, rowid, parent, number)
    new.execute("UPDATE ingest_session SET stale = 1")


def _adopt(new: sqlite3.Connection, table: str, rowid: int, parent: str, number: int) -> None:
    """A row whose session or project was lost gets a blank one, which its transcript may fill in."""
    [(column,)] = new.execute('SELECT "from" FROM pragma_foreign_key_list(?) WHERE id = ?', (table, number))
    [(required,)] = new.execute('SELECT "notnull" FROM pragma_table_info(?) WHERE name = ?', (table, column))
    for (key,) in new.execute(f'SELECT "{column}" FROM "{table}" WHERE rowid = ?', (rowid,)).fetchall():
        if not required:
            new.execute(f'UPDATE "{table}" SET "{column}" = NULL WHERE rowid = ?', (rowid,))
        elif parent == Session._meta.db_table:
            _insert_blank(new, Session(id=key, project_id=_unknown_project(new)))
        elif table == Session._meta.db_table:
            new.execute("UPDATE ingest_session SET project_id = ? WHERE rowid = ?", (_unknown_project(new), rowid))
        else:
            new.execute(f'DELETE FROM "{table}" WHERE rowid = ?', (rowid,))


def _unknown_project(new: sqlite3.Connection) -> int:
    """Its id is a new one, or the sessions of a lost project would seem to be its own."""
    [(last,)] = new.execute(
        "SELECT max(id) FROM (SELECT id FROM ingest_project UNION SELECT project_id FROM ingest_session)"
    )
    _insert_blank(new, Project(id=(last or 0) + 1, path="", name="Unknown folder"))
    return int(new.execute("SELECT id FROM ingest_project WHERE path = ''").fetchone()[0])


def _insert_blank(new: sqlite3.Connection, row: Session | Project) -> None:
    """The file may be of an earlier version, with fewer columns than the model."""
    table = row._meta.db_table
    present = {name for (name,) in new.execute("SELECT name FROM pragma_table_info(?)", (table,))}
    fields = [each for each in row._meta.concrete_fields if each.column in present]
    names, marks = ", ".join(f'"{each.column}"' for each in fields), ", ".join("?" * len(fields))
    values = [each.get_db_prep_save(getattr(row, each.attname), connection) for each in fields]
    new.execute(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({marks})", values)
