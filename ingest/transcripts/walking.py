"""Walking folders that may hold anything: loops of links, pipes, and names that cannot be stored."""

import errno
import os
import stat
from collections import deque
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

MAX_DEPTH = 20  # The client's deepest files are 5 folders down.

OnError = Callable[[OSError], None]


def files_under(
    root: Path,
    wanted: tuple[str, ...],
    on_error: OnError,
    skipped: Collection[str] = (),
    on_folder: Callable[[str], object] = str,
) -> Iterator[os.DirEntry[str]]:
    """The regular files with one of the wanted endings. Links come last, so that a folder is read by its own name."""
    above = {_identity(str(parent)) for parent in root.resolve().parents}
    seen = above - {None}
    folders, links = [(str(root), 0)], deque[tuple[str, int]]()
    while folders or links:
        folder, depth = folders.pop() if folders else links.popleft()
        on_folder(folder)
        if (identity := _identity(folder)) in seen:
            continue
        seen |= {identity} - {None}
        for entry in _entries(folder, depth, on_error):
            try:
                if entry.is_dir():
                    if entry.name not in skipped:
                        (links if entry.is_symlink() else folders).append((entry.path, depth + 1))
                elif entry.name.endswith(wanted):
                    _check(entry)
                    yield entry
            except OSError as error:
                on_error(error)


def is_folder(path: Path, on_error: OnError) -> bool:
    """One that is not there is no error. One that cannot be looked at is."""
    try:
        return stat.S_ISDIR(os.stat(path).st_mode)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:
        on_error(error)
        return False


def is_storable(path: str) -> bool:
    return path.isascii() or path == _printable(path)


def _identity(folder: str) -> tuple[int, int] | str | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(folder)  # Some drives number none.


def _entries(folder: str, depth: int, on_error: OnError) -> list[os.DirEntry[str]]:
    try:
        if depth > MAX_DEPTH:
            raise _refusal(errno.ENAMETOOLONG, folder, f"it is more than {MAX_DEPTH} folders deep")
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        on_error(error)
        return []


def _check(entry: os.DirEntry[str]) -> None:
    if not is_storable(entry.path):
        raise _refusal(errno.EILSEQ, entry.path, "its name is not UTF-8; rename it")
    if not entry.is_file():
        entry.stat()  # A broken link has a better reason.
        raise _refusal(errno.EINVAL, entry.path, "it is not a regular file")


def _refusal(code: int, path: str, reason: str) -> OSError:
    return OSError(code, reason, _printable(path))


def _printable(path: str) -> str:
    return path.encode(errors="replace").decode()
