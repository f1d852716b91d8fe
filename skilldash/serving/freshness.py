"""Telling an open page that its data has changed."""

import time
from contextlib import suppress
from pathlib import Path

from django.db import connection

from skilldash.serving.watching import watcher

# A file's time moves just before its commit can be read, so a version this young is never final.
SETTLING_NANOSECONDS = 1_000_000_000


def data_version() -> str:
    """Differs after any process has written to the database. It costs two `stat` calls."""
    database, newest = connection.settings_dict["NAME"], 0
    for path in (Path(database), Path(f"{database}-wal")):
        with suppress(OSError):
            newest = max(newest, path.stat().st_mtime_ns)
    settled = time.time_ns() - newest > SETTLING_NANOSECONDS
    return f"{newest}-{settled:d}-{watcher.first_reading:d}"
