"""One clear sentence for each failure that is not a bug."""

import errno
import sqlite3

import django.db

from ingest.errors import UserError
from ingest.folders import data_folder, database_path

EXPECTED = (UserError, OSError, sqlite3.DatabaseError, django.db.DatabaseError)


def explain(error: BaseException) -> str:
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError):
        place = error.filename or data_folder()
        if error.errno == errno.ENOSPC:
            return f"The disk holding {place} is full; free some space and try again. Nothing was lost."
        return f"Cannot use {place}: {error.strerror or error}."
    return _explain_database(error)


def _explain_database(error: BaseException) -> str:
    path = database_path()
    code = getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return f"Cannot write {path}: the disk is full or failing. Free some space; nothing was lost."
    if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return f"Cannot write {path}: make its folder writable, or point SKILLDASH_HOME at another."
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return f"The database {path} is damaged and is left untouched; `skilldash doctor --repair` saves what it can."
    if code == sqlite3.SQLITE_BUSY:
        return f"Another program has kept {path} busy for too long; close it and try again."
    return f"The database {path} failed: {error}."
