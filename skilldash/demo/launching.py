"""Starting and stopping the demo's process. Settings are fixed once read, so it cannot share the user's."""

import atexit
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from ingest.errors import UserError

MARKER = "SKILLDASH_DEMO"


def is_demo() -> bool:
    return MARKER in os.environ


class Demo:
    """A running demo. Each of its two addresses signs in one browser."""

    def __init__(self, port: int = 0) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="skilldash-demo-", ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-m", "skilldash.demo", os.path.realpath(self._folder.name), str(port)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=Path(__file__).parents[2],  # Never the user's folder, whose modules would shadow ours.
        )
        try:
            self.address, self.spare_address = self._addresses()
        except BaseException:
            self.stop()
            raise

    def wait(self) -> None:
        self._process.wait()

    def stop(self) -> None:
        self._process.communicate()  # Closes its input, which is its signal to end.
        self._folder.cleanup()

    def _addresses(self) -> list[str]:
        line = self._process.stdout.readline().strip() if self._process.stdout else ""
        if not line.startswith("http://"):
            raise UserError(line or "The demo could not start; the terminal has the details.")
        return line.split()


_offered: list[Demo] = []
_offering = threading.Lock()


def fresh_demo() -> Demo:
    """For the dashboard's button. It replaces any earlier one, and ends when the dashboard does."""
    with _offering:
        stop_offered()
        _offered.append(Demo())
        return _offered[0]


@atexit.register
def stop_offered() -> None:
    while _offered:
        _offered.pop().stop()
