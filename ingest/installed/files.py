"""Reading files that anyone may have put there, without hanging on a pipe or swallowing a huge one."""

import errno
import os
import stat
from collections.abc import Iterable
from pathlib import Path

LARGEST = 1_000_000  # Bytes. The longest real skills have 40,000.
SHOWN = 20_000  # Of a file that is larger.

Stamp = tuple[int, ...]


def read_start(path: Path, limit: int = LARGEST) -> bytes:
    """One byte more than the limit, if there is more. Raises OSError for anything but a regular file."""
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
        if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file", str(path))
        return file.read(limit + 1)


def stamp(path: Path) -> Stamp:
    """Differs when the file does."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def leads_outside(path: Path, folder: Path | str) -> bool:
    return not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def distinct_files(paths: Iterable[Path]) -> list[Path]:
    """The first of the paths that lead to each."""
    found: dict[str, Path] = {}
    for path in paths:
        found.setdefault(os.path.realpath(path), path)
    return list(found.values())
