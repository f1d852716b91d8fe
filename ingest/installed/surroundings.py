"""The folders above and below a project in which Claude Code also looks."""

import os
import time
from collections import deque
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ingest.clients import CLIENTS
from ingest.folders import config_folder
from ingest.installed.files import is_same, read_start
from ingest.repositories import is_home

_SIGNS = frozenset(
    name.partition("/")[0]
    for client in CLIENTS.values()
    for name in (*client.setup.skill_folders, *client.setup.instruction_files)
)
_NOT_THE_USERS = frozenset(("node_modules", "vendor", "venv", "site-packages", "target", "dist", "__pycache__"))
_DEEPEST = 6
_MOST_FOLDERS = 3_000
_SETTLED = 2 * 10**9  # Nanoseconds. The coarsest file systems give two changes within this span the same time.


class _Contents(NamedTuple):
    folders: tuple[str, ...] = ()
    has_sign: bool = False
    is_repository: bool = False


def checkout_of(folder: Path) -> Path | None:
    """The top of the working copy that holds the folder."""
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)


def main_checkout(folder: Path) -> Path:
    """For a worktree, the folder that it was made from. Outside git, the folder itself."""
    if not (top := checkout_of(folder)):
        return folder
    try:
        named = os.fsdecode(read_start(top / ".git", 4096)).removeprefix("gitdir:").strip()
    except OSError:
        return top
    shared = Path(os.path.normpath(top / named)).parent
    return shared.parent.parent if shared.parts[-2:] == (".git", "worktrees") else top


def has_project_files(folder: Path) -> bool:
    """The `.claude` of a home folder is a config folder, whether or not it is the one in use."""
    root = folder / ".claude"
    return os.path.isdir(root) and not is_home(str(folder)) and not is_same(root, config_folder())


def skill_parents(project: Path) -> list[Path]:
    """Up to the top of its repository, or else to the home folder. A worktree with no skills gets the main ones."""
    top, found = checkout_of(project), []
    for folder in () if top == project else project.parents:
        if is_home(str(folder)):
            break
        found.append(folder)
        if folder == top:
            break
    if top and (main := main_checkout(top)) != top and not os.path.isdir(top / ".claude" / "skills"):
        found.append(main)
    return list(filter(has_project_files, found))


def subfolders(project: str, *, repositories: bool = False) -> list[Path]:
    """Those with an agent's folder or instruction file, the nearest first. Other repositories are not entered."""
    found, waiting = [], deque([(project, 0)])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            break
        folder, depth = waiting.popleft()
        contents = _contents(folder)
        foreign = depth and contents.is_repository
        if depth and contents.has_sign and (repositories or not foreign):
            found.append(Path(folder))
        if depth < _DEEPEST and not foreign:
            waiting += ((each, depth + 1) for each in contents.folders)
    return found


def _contents(folder: str) -> _Contents:
    try:
        changed = os.stat(folder).st_mtime_ns
        return (_scan if time.time_ns() - changed > _SETTLED else _scan.__wrapped__)(folder, changed)
    except OSError:
        return _Contents()


@lru_cache(maxsize=65_536)
def _scan(folder: str, changed: int) -> _Contents:
    with os.scandir(folder) as listed:
        entries = {entry.name: entry for entry in listed}
    inner = (
        entry.path
        for name, entry in entries.items()
        if name[0] != "." and name not in _NOT_THE_USERS and name.isprintable() and entry.is_dir(follow_symlinks=False)
    )
    return _Contents(tuple(sorted(inner)), not _SIGNS.isdisjoint(entries), ".git" in entries)
