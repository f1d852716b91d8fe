"""The writer's steps on disk. Each happens whole or not at all."""

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ingest.errors import UserError
from skilldash.demo.confinement import keep_to_demo

NOT_A_LINK = b"\0"  # No link leads there.


class LinkRefused(OSError):
    """The system or the disk has no links."""


def read(path: Path, *, link: bool = False) -> bytes | None:
    """With `link`, where the link at that path leads."""
    if link:
        if os.path.islink(path):
            return os.fsencode(Path(os.readlink(path)).as_posix())
        return NOT_A_LINK if os.path.lexists(path) else None
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def check_inside(path: Path, folder: Path, *, link: bool = False) -> None:
    """Of a link, only where it lies counts."""
    keep_to_demo(path.parent if link else path)
    if real(folder) not in (real(path.parent) / path.name if link else real(path)).parents:
        raise UserError(f"{path} leads outside {folder}, so it is left alone.")


def put(path: Path, content: bytes | None, *, new: bool = False, executable: bool = False, link: bool = False) -> None:
    """Give a file this content, or remove it. A link stays a link, and the file behind it changes.

    With `link`, it is the link itself that is made or removed.
    """
    if link:
        _put_link(path, content)
        return
    keep_to_demo(path)
    target = real(path)
    try:
        if content is None:
            target.unlink(missing_ok=True)
        elif new:
            target.parent.mkdir(parents=True, exist_ok=True)
            _create(_staged(target, content, 0o777 if executable else 0o666), target)
        else:
            _replace(target, content)
        _sync_folder(target.parent)
    except OSError as error:
        # The user has never heard of the staging file, and a failed write names no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        clear_staging(path)


def _put_link(path: Path, target: bytes | None) -> None:
    keep_to_demo(path.parent)
    if target is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.symlink(Path(os.fsdecode(target)), path, target_is_directory=True)
        except OSError as error:
            failure = OSError if error.errno == errno.EEXIST else LinkRefused
            raise failure(error.errno, error.strerror, str(path)) from error
    _sync_folder(path.parent)


def move(source: Path, destination: Path) -> None:
    keep_to_demo(source.parent, destination.parent)
    if not os.path.lexists(source):
        raise UserError(f"{source} is no longer there.")
    if os.path.lexists(destination):
        raise UserError(f"Something else is now at {destination}; move it away first.")
    destination.parent.mkdir(parents=True, exist_ok=True)
    source.rename(destination)
    _sync_folder(destination.parent)


def missing_folders(paths: Iterable[Path]) -> list[str]:
    return sorted({str(folder) for path in paths for folder in path.parents if not os.path.lexists(folder)})


def remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def clear_staging(path: Path) -> None:
    with suppress(OSError):
        _staging(real(path)).unlink()


def _staging(target: Path) -> Path:
    """A fixed name, so that recovery finds what a killed process left. The writer's lock keeps it to one user."""
    return target.with_name(f".{target.name}.skilldash")


def _staged(target: Path, content: bytes, mode: int) -> Path:
    clear_staging(target)
    with open(_staging(target), "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return _staging(target)


def _create(staged: Path, target: Path) -> None:
    """Unlike renaming, linking fails if a file has appeared meanwhile. Some file systems have no links."""
    try:
        os.link(staged, target)
    except OSError:
        if os.path.lexists(target):
            raise OSError(errno.EEXIST, os.strerror(errno.EEXIST)) from None
        staged.replace(target)


def _replace(target: Path, content: bytes) -> None:
    old = target.stat()
    if not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "the file is read-only")
    staged = _staged(target, content, 0o600)
    if os.name == "posix":
        with suppress(OSError):
            os.chown(staged, old.st_uid, old.st_gid)
    staged.chmod(stat.S_IMODE(old.st_mode))
    staged.replace(target)


def _sync_folder(folder: Path) -> None:
    """Windows cannot open a folder, and some file systems cannot sync one."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
