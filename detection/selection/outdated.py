"""What the project's files show to be over."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from detection.evidence.instructions import sides_of
from detection.patterns import Pattern
from ingest.installed.locations import is_project_here
from ingest.repositories import text_of, tracked_files

_WHOLE_CHECKOUT = 10  # Files. With fewer, what is absent says nothing.
_SCRIPT = re.compile(r"(?<![\w/.<>~$*-])(?:\./)?((?:[\w-]+/)+[\w.-]+\.(?:sh|py|rb|ps1|[cm]?[jt]s))(?![\w<*])")
_FILE = re.compile(r"(?<![\w/.<>~$*…-])((?:[\w-]+/)+[\w.-]+\.[a-z]{1,5})(?![\w<*/])")
# For each language, its package managers and their lock files.
_MANAGERS = (
    {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "bun": "bun.lock"},
    {"uv": "uv.lock", "poetry": "poetry.lock", "pdm": "pdm.lock", "pipenv": "Pipfile.lock"},
)
_ALSO_RUNNERS = ("npm", "bun", "uv")  # People run scripts with these in a project that another manages.


def mark_outdated(patterns: Iterable[Pattern]) -> None:
    """Files come and go without a session, so this is asked at every refresh and not stored with what was mined."""
    listing = cache(lambda root: tracked_files(root) if is_project_here(root) else [])
    replaced = cache(lambda root, manager: _manager_replaced(manager, root, listing(root)))
    for pattern in (each for each in patterns if not each.left_out):
        reasons = (replaced(pattern.project_path, manager) for manager in _managers_needed(pattern))
        pattern.left_out = _file_gone(pattern, listing) or next(filter(None, reasons), "")


def _file_gone(pattern: Pattern, listing: Callable[[str], list[str]]) -> str:
    root = pattern.project_path
    for name in _files_needed(pattern):
        absent = not os.path.exists(os.path.join(root, name)) and len(listing(root)) >= _WHOLE_CHECKOUT
        if absent and not any(f"/{each}".endswith(f"/{name}") for each in listing(root)):
            return f"{name} is no longer in the project."
    return ""


def _manager_replaced(manager: str, root: str, files: list[str]) -> str:
    """A lock file that is not committed may be the agent's own mistake, and shows nothing against the user's words."""
    locks = next(each for each in _MANAGERS if manager in each)
    tracked = [each.replace(".lockb", ".lock") for each in files]
    rivals = sorted(set(tracked).intersection(locks.values()))
    if rivals and not _has_a_trace(manager, locks[manager], root, tracked):
        return f"It needs {manager}, and the project has {rivals[0]} and no {locks[manager]}."
    return ""


def _has_a_trace(manager: str, lock: str, root: str, tracked: list[str]) -> bool:
    """Its lock file anywhere, a file named after it, or its name in a manifest."""
    names = [*map(os.path.basename, tracked), *[lock] * os.path.exists(os.path.join(root, lock))]
    declared = re.compile(rf'"packageManager"\s*:\s*"{manager}@|^\[tool\.{manager}\b', re.MULTILINE)
    manifests = (Path(root, each) for each in ("package.json", "pyproject.toml") if each in tracked)
    return any(each == lock or each.startswith(f"{manager}-") for each in names) or any(
        declared.search(text_of(each)) for each in manifests
    )


def _managers_needed(pattern: Pattern) -> list[str]:
    programs = {command.partition(" ")[0] for command in _commands(pattern)}.difference(_ALSO_RUNNERS)
    for right, wrong in filter(None, (sides_of(rule.text) for rule in pattern.rules)):
        programs.update(right for locks in _MANAGERS if wrong in locks)
    return [manager for locks in _MANAGERS for manager in sorted(programs & locks.keys())]


def _commands(pattern: Pattern) -> Iterator[str]:
    yield from (action.command for action in pattern.usual_actions)
    yield from (command for each in pattern.recoveries for command in each.remedy)


def _files_needed(pattern: Pattern) -> Iterator[str]:
    """A command's other arguments may be files that it makes."""
    for command in _commands(pattern):
        yield from _SCRIPT.findall(" ".join(command.split()[:3]))
    yield from (script for rule in pattern.rules for script in _SCRIPT.findall(rule.text))
    named = [
        path for action in pattern.usual_actions if action.name.partition(" ")[0] == "edit" for path in action.files
    ]
    named += [path for group in pattern.file_groups for path in group.paths]
    named += [each.step for each in pattern.recoveries if each.change == "restore"]
    named += [rule.text for rule in pattern.rules if rule.follow_up]
    yield from _FILE.findall(" ".join(named))
