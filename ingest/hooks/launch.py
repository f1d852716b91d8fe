"""How the client starts one of our hooks: as a program with `args`, or else as a line for a POSIX shell.

Neither blocks anything once that Python is gone: the client reports the first as a hook error, and the second is
silent. PowerShell cannot parse the second.
"""

import heapq
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ingest.folders import config_folder

_FIRST_WITH_ARGS = (2, 1, 139)
_RECENT = 5  # An editor's extension brings a client of its own, so the latest session does not speak for all.
_TAIL_BYTES = 2**18
_QUIET = "import sys; sys.excepthook = lambda *_: sys.exit(); "  # What `2>/dev/null || true` does in a shell.
_SECONDS = 10


class Launch(NamedTuple):
    command: str
    args: tuple[str, ...] | None = None  # Without them, a shell reads the command.

    @classmethod
    def of(cls, handler: Mapping[str, Any]) -> "Launch":
        args = handler.get("args")
        return cls(str(handler.get("command")), tuple(map(str, args)) if isinstance(args, list) else None)

    @property
    def fields(self) -> dict[str, Any]:
        return {"command": self.command} | ({} if self.args is None else {"args": list(self.args)})

    @property
    def text(self) -> str:
        return " ".join([self.command, *(self.args or ())])

    @property
    def words(self) -> list[str]:
        with suppress(ValueError):
            return shlex.split(self.command) if self.args is None else [self.command, *self.args]
        return []

    def run(self, payload: bytes, folder: Path, **variables: str) -> bytes:
        """As the client would. Returns what it printed."""
        line = ["sh", "-c", self.command] if self.args is None else self.words
        environment = {**os.environ, "CLAUDE_PROJECT_DIR": str(folder), **variables}
        return subprocess.run(
            line, input=payload, capture_output=True, cwd=folder, env=environment, timeout=_SECONDS, check=True
        ).stdout


class Program(NamedTuple):
    """A module's `main`, with the folder that holds the product and one place of its own."""

    module: str
    installation: str
    place: Path
    comment: str

    @property
    def in_shell(self) -> Launch:
        return Launch(f"{shlex.join(self._words(''))} 2>/dev/null || true {self.comment}")

    @property
    def direct(self) -> Launch:
        """Never by way of `sh -c`: a client that drops `args` would have that shell run the payload."""
        python, *args = self._words(_QUIET)
        return Launch(python, tuple(args))

    def launch(self) -> Launch:
        return self.direct if client_takes_args() else self.in_shell

    def is_started_by(self, launch: Launch) -> bool:
        """Either form will do, as long as the client can run it."""
        if launch == self.direct:
            return client_takes_args(unknown=True)
        return launch == self.in_shell and not (_is_windows() and client_takes_args())

    def _words(self, prelude: str) -> list[str]:
        code = f"{prelude}import sys; sys.path.append(sys.argv[1]); from {self.module} import main; main()"
        python, *places = (Path(path).as_posix() for path in (sys.executable, self.installation, self.place))
        return [python, "-I", "-S", "-c", code, *places]


def client_takes_args(*, unknown: bool = False) -> bool:
    """By the versions in the latest transcripts. Without any, Windows gets `args`, since it may have no POSIX shell."""
    dated = []
    for path in (config_folder() / "projects").glob("*/*.jsonl"):
        with suppress(OSError):
            dated += [(path.stat().st_mtime_ns, path)] if path.is_file() else []
    versions = [version for _, path in heapq.nlargest(_RECENT, dated) if (version := _last_version(path))]
    return min(versions) >= _FIRST_WITH_ARGS if versions else unknown or _is_windows()


def _is_windows() -> bool:
    return sys.platform == "win32"


def _last_version(path: Path) -> tuple[int, ...]:
    from ingest.transcripts.decoding import decode_line

    with suppress(OSError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        for line in reversed(file.read(_TAIL_BYTES).splitlines()):
            for record in decode_line(line)[0]:
                if numbers := re.match(r"(\d{1,9})\.(\d{1,9})\.(\d{1,9})", record.version):
                    return tuple(map(int, numbers.groups()))
    return ()
