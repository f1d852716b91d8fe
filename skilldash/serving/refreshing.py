"""Refreshing while serving. Mining a large project in a thread would starve the pages and the reading."""

import subprocess
from dataclasses import dataclass

from detection.models import MinedProject
from detection.refresh import is_due, refresh
from ingest.models import Session
from ingest.processes import start_module
from ingest.progress import Progress
from skilldash.serving.standby import standby

MANY_SESSIONS = 1000
REST_MILLISECONDS = 30_000  # A session in progress makes a refresh due again at once.


@dataclass
class Refresher:
    child: subprocess.Popen[bytes] | None = None
    resting_until: int = 0

    def refresh(self, now: int, progress: Progress, *, at_once: bool = False) -> None:
        """The first one is waited for whatever its size, because its progress is shown."""
        if standby.process:
            standby.refresh(now, progress)
            standby.dismiss()
        elif self.child:
            self._collect(self.child, now, progress)
        elif Session.objects.count() < MANY_SESSIONS or not MinedProject.objects.exists():
            refresh(now, progress)
        elif (at_once or now >= self.resting_until) and is_due(now):
            self.child = start_module("skilldash", "discover", stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

    def _collect(self, child: subprocess.Popen[bytes], now: int, progress: Progress) -> None:
        if child.poll() is None:
            return
        self.child, self.resting_until = None, now + REST_MILLISECONDS
        if child.returncode:
            refresh(now, progress)  # It fails here too, where the failure can be shown.
