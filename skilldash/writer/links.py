"""A link to a skill's folder, or a copy of the folder where links are not available."""

import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ingest.installed.files import read_start
from ingest.installed.surroundings import main_checkout
from skilldash.writer import files
from skilldash.writer.plans import FileWrite

_NO_LINKS = re.compile(rb"(?im)^\s*symlinks\s*=\s*(?:false|no|off|0)\s*$")


def can_link(project: Path | None) -> bool:
    """Windows allows links only in developer mode. Git notes in a repository's settings when its disk has none."""
    with suppress(OSError, ValueError):
        if project and _NO_LINKS.search(read_start(main_checkout(project) / ".git" / "config")):
            return False
    try:
        with tempfile.TemporaryDirectory() as folder:
            os.symlink("target", Path(folder, "link"), target_is_directory=True)
    except OSError:
        return False
    return True


def link_to(home: Path, place: Path, contents: Iterable[FileWrite], clients: tuple[str, ...]) -> FileWrite:
    """`contents` are the files in `home`. The link is relative, so that it works in every clone."""
    copies = tuple(
        replace(each, path=place / each.path.relative_to(home), before=None, folder=place.parent, clients=clients)
        for each in contents
    )
    target = files.real(home)
    with suppress(ValueError):  # On another drive.
        target = Path(os.path.relpath(target, files.real(place.parent)))
    content = os.fsencode(target.as_posix())
    return FileWrite(place, None, content, folder=place.parent, is_link=True, copies=copies, clients=clients)
