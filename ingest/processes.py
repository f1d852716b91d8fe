"""Starting another process with this one's code. A fork is ready 40 ms sooner than a new interpreter."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import IO, Any


def start_module(name: str, *arguments: str, **options: Any) -> subprocess.Popen[Any]:
    """It imports from where this process does, and never from the current folder. Its errors are not shown."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", "-m", name, *arguments]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL, env=environment, **options)


def can_fork() -> bool:
    """A copy of another thread's locks, or of an open database, is not safe to hold. Nor is any copy on macOS."""
    return sys.platform == "linux" and threading.active_count() == 1 and "django.db" not in sys.modules


def forked(work: Callable[[IO[bytes]], None], stack: ExitStack, pipe_bytes: int) -> IO[bytes] | None:
    """What the copy writes, or None if the system refuses one. Closing `stack` ends it."""
    import fcntl

    ours, theirs = os.pipe()
    with open(theirs, "wb") as output:
        received = stack.enter_context(open(ours, "rb"))  # noqa: SIM115
        with suppress(OSError):
            fcntl.fcntl(theirs, fcntl.F_SETPIPE_SZ, pipe_bytes)
        try:
            process = os.fork()
        except OSError:
            return None
        if not process:
            try:
                received.close()  # So that a write fails once the original has gone.
                _leave_terminal()
                work(output)
            finally:
                os._exit(0)
    stack.callback(_end, process)
    return received


def _leave_terminal() -> None:
    """Whoever reads the command's output waits until every holder of it has closed it."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def _end(process: int) -> None:
    with suppress(OSError):
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
