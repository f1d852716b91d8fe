"""Clearing deleted text out of every file in the data folder."""

import os
import time
from contextlib import suppress
from pathlib import Path

from django.db import connection

from ingest.errors import UserError
from ingest.folders import data_folder, private_folder
from ingest.hooks import notice
from ingest.hooks.hook import SPOOL

_ABANDONED_SECONDS = 60  # A younger part of a note is being written; an older one was left by a killed hook.


def _reminder() -> Path:
    return data_folder() / "scrub.owed"


def owe_scrub() -> None:
    """Called before deleting, so that the next ingestion finishes the job if this process is killed."""
    private_folder()
    _reminder().touch(0o600)


def is_scrub_owed() -> bool:
    return _reminder().exists()


def require_sound() -> None:
    """Scrubbing deletes the backups, which are all that a damaged database can be mended from."""
    with connection.cursor() as cursor:
        if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise UserError("The database is damaged. Run `skilldash doctor --repair`, and then try again.")


def scrub() -> None:
    from ingest.search import purge_index

    require_sound()
    folder = data_folder()
    (folder / notice.FOLDER / notice.FILE).unlink(missing_ok=True)
    for backup in folder.glob("backups/*.sqlite3*"):
        backup.unlink()
    for part in folder.glob(f"{SPOOL}/*.part"):
        with suppress(FileNotFoundError):
            if part.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                part.unlink()
    for log in folder.glob("*.log*"):
        os.truncate(log, 0)  # Not deleted: a running process may have it open.
    purge_index()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    empty_write_ahead_log()
    _reminder().unlink(missing_ok=True)


def empty_write_ahead_log() -> None:
    with connection.cursor() as cursor:
        busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        owe_scrub()
        raise UserError(
            "It is deleted, but another program is reading the database, so its log still holds a copy; "
            "close that program and run `skilldash ingest`."
        )
