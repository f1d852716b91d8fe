"""Telling whether any transcript under a folder has changed, without listing the folders each time."""

import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from ingest.transcripts.walking import files_under

# A folder's time moves when an entry comes or goes, but on some drives only in steps of two seconds.
_SETTLED_NANOSECONDS = 2 * 10**9

Stamp = tuple[int, int]


@dataclass
class _Listing:
    folders: dict[str, Stamp] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    made_at: int = field(default_factory=time.time_ns)

    def holds(self) -> bool:
        settled = self.made_at - _SETTLED_NANOSECONDS
        return all(
            not settled < stamp[1] <= self.made_at and _stamp(path) == stamp for path, stamp in self.folders.items()
        )


_listings: dict[Path, _Listing] = {}


def tree_signature(root: Path) -> int:
    if root not in _listings or not _listings[root].holds():
        _listings[root] = _list(root)
    return hash(tuple((path, _stamp(path)) for path in _listings[root].files))


def _list(root: Path) -> _Listing:
    listing = _Listing()
    found = files_under(
        root, (".jsonl",), lambda error: None, on_folder=lambda path: listing.folders.setdefault(path, _stamp(path))
    )
    listing.files = [entry.path for entry in found]
    return listing


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return -1, 0
    return status.st_size, status.st_mtime_ns
