"""Clues to a session's folder, where its history does not name one that is still there.

A clue is a checksum. It is kept among the folders that the session visited, and stands for the folder that has it.
"""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ingest.repositories import slashed
from ingest.transcripts.files import open_regular

CLUE = "clue:"
_REMOTE = re.compile(r"^\s*url\s*=\s*(\S+)", re.MULTILINE)
_MOST_FOLDERS = 5000
_GENERATED = ("node_modules", "target", "venv", "__pycache__")
_LARGEST_CONFIG = 2**20


def path_checksum(folder: str) -> str:
    return sha256(folder.encode(errors="replace")).hexdigest()


def clone_clue(name: str, remote: str) -> str:
    """For a clone of that remote in a folder of that name. The address may hold a token, which is left out."""
    address = re.sub(r"^(?:\w+://)?(?:[^/@]*@)?|(?:\.git)?/*$", "", remote).replace(":", "/")
    return CLUE + path_checksum(f"{name} {address}")


def clues_to(folder: str) -> set[str]:
    name, remotes = slashed(folder).rpartition("/")[2], []
    if os.path.isabs(folder):
        with suppress(OSError, ValueError), open_regular(Path(folder, ".git", "config")) as file:
            remotes = _REMOTE.findall(file.read(_LARGEST_CONFIG).decode(errors="replace"))
    return {CLUE + path_checksum(folder), *(clone_clue(name, remote) for remote in remotes)}


def folders_by_clue(folders: Iterable[str]) -> dict[str, str]:
    return {clue: folder for folder in folders for clue in clues_to(folder)}


def folders_under(top: str) -> Iterator[str]:
    """It and those below it, the nearest first, as far as sessions are likely to have been started there."""
    waiting, looked = deque([top]), 0
    while waiting and (looked := looked + 1) <= _MOST_FOLDERS:
        yield (folder := waiting.popleft())
        with suppress(OSError), os.scandir(folder) as entries:
            plain = (each for each in entries if each.name[0] != "." and each.name not in _GENERATED)
            waiting += sorted(each.path for each in plain if each.is_dir(follow_symlinks=False))
