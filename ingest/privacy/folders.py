"""Telling whether a path is in one of the folders that the user has named."""

import glob
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PureWindowsPath

from ingest.clues import CLUE, folders_by_clue, folders_under
from ingest.repositories import slashed
from ingest.secrets.paths import masked_path

_WILDCARDS = {"/**": "(?:/[^/]+)*", "**": "[^/]*", "*": "[^/]*", "?": "[^/]"}
_WILDCARD = re.compile(r"(/\*\*(?=/|$)|\*\*|\*|\?)")


class Folders:
    """Each may start with `~`, and hold `*`, `?` and `**`. Brackets are letters, as in `app/[id]`."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._spellings = [spelling for entry in entries for spelling in _spellings(entry)]
        self._patterns = list(map(_pattern, self._spellings))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def around(self, path: str) -> str:
        """The one that the path is in, as the path spells it. Empty if there is none."""
        if path.startswith(CLUE):
            path = self._by_clue.get(path, "")
        path = _plain(path)
        found = (match[0] or "/" for pattern in self._patterns if path and (match := pattern.match(path)))
        return next(found, "")

    @cached_property
    def _by_clue(self) -> dict[str, str]:
        tops = (folder.rstrip("/\\") for folder in self._spellings if not has_wildcard(folder))
        return folders_by_clue(folder for top in tops for folder in folders_under(top))


def has_wildcard(entry: str) -> bool:
    return bool(_WILDCARD.search(entry))


def on_disk(entry: str) -> list[str]:
    """The folders that it stands for here. A `**` is not searched, since that could take minutes."""
    escaped = re.sub(r"[\\/]\*\*$", "", os.path.expanduser(entry)).replace("[", "[[]")
    return [found for found in glob.glob(escaped, include_hidden=True) if os.path.isdir(found)]


def _spellings(entry: str) -> set[str]:
    """The client records the folder behind a link, and a key in a folder's name is stored masked."""
    entry = os.path.expanduser(entry)
    linked = map(os.path.realpath, on_disk(entry)) if has_wildcard(entry) else ()
    spellings = {entry, os.path.realpath(entry), *linked} if os.path.isabs(entry) else {entry}
    return spellings | set(map(masked_path, spellings))


def _pattern(folder: str) -> re.Pattern[str]:
    parts = _WILDCARD.split(_plain(folder).rstrip("/"))
    pattern = "".join(_WILDCARDS.get(part) or re.escape(part) for part in parts)
    return re.compile(f"{pattern}(?=/|$)", re.IGNORECASE if _ignores_case(folder) else 0)


def _plain(path: str) -> str:
    """macOS takes an accent and its letter for the same name, whether they are one character or two."""
    return unicodedata.normalize("NFC", slashed(path))


def _ignores_case(folder: str) -> bool:
    """The nearest folder that exists answers for it. A path of Windows needs no asking."""
    if PureWindowsPath(folder).drive:
        return True
    for each in (Path(folder), *Path(folder).parents):
        if each.name != each.name.swapcase() and os.path.exists(each):
            other = each.with_name(each.name.swapcase())
            return os.path.exists(other) and os.path.samefile(each, other)
    return False
