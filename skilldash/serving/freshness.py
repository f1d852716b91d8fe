"""Telling an open page that its data has changed, and the watcher that the user has changed something."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.db import connection
from django.http import HttpRequest, HttpResponse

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


def refresh_after_changes(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. A form that changed something redirects; a preview does not."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        if request.method == "POST" and response.has_header("Location"):
            watcher.pace.asked = True
        return response

    return middleware
