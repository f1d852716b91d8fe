"""Only a person confirms a change to their files."""

import os
import sys
from typing import TextIO

from ingest.clients import CLIENTS
from ingest.errors import UserError


def is_terminal(stream: TextIO | None) -> bool:
    """On Windows `isatty` holds for every character device, NUL included. Only a console has a mode."""
    if not (stream and stream.isatty()):
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True


def is_agent() -> bool:
    """Each agent marks the commands that it runs. A terminal shows a person only if that agent never gives one."""
    marked = [each.setup for each in CLIENTS.values() if any(map(os.environ.get, each.setup.variables))]
    return any(setup.gives_terminal or not is_terminal(sys.stdin) for setup in marked)


def require_person() -> None:
    if is_agent():
        raise UserError(
            "Only a person can confirm a change to these files, and an agent is running this command: "
            "use the dashboard (skilldash serve), or your own terminal."
        )
