"""Only a person confirms a change to their files."""

import os
import sys
from typing import TextIO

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
    """Claude Code sets CLAUDECODE for the commands that it runs, and gives them no terminal."""
    return bool(os.environ.get("CLAUDECODE")) and not is_terminal(sys.stdin)


def require_person() -> None:
    if is_agent():
        raise UserError(
            "Only a person can confirm a change to these files, and an agent is running this command: "
            "use the dashboard (skilldash serve), or your own terminal."
        )
