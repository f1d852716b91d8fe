"""What the project's files show to be over."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache

from detection.patterns import Pattern
from ingest.installed.locations import is_project_here
from ingest.repositories import tracked_files

_WHOLE_CHECKOUT = 10  # Files. With fewer, what is absent says nothing.
_SCRIPT = re.compile(r"(?<![\w/.<>~$*-])(?:\./)?((?:[\w-]+/)+[\w.-]+\.(?:sh|py|rb|ps1|[cm]?[jt]s))(?![\w<*])")
_FILE = re.compile(r"(?<![\w/.<>~$*…-])((?:[\w-]+/)+[\w.-]+\.[a-z]{1,5})(?![\w<*/])")


def mark_outdated(patterns: Iterable[Pattern]) -> None:
    """Files come and go without a session, so this is asked at every refresh and not stored with what was mined."""
    listing = cache(lambda root: tracked_files(root) if is_project_here(root) else [])
    for pattern in patterns:
        root = pattern.project_path
        for name in () if pattern.left_out else _files_needed(pattern):
            absent = not os.path.exists(os.path.join(root, name)) and len(listing(root)) >= _WHOLE_CHECKOUT
            if absent and not any(f"/{each}".endswith(f"/{name}") for each in listing(root)):
                pattern.left_out = f"{name} is no longer in the project."
                break


def _files_needed(pattern: Pattern) -> Iterator[str]:
    """A command's other arguments may be files that it makes."""
    usual = [action for action in pattern.actions if not action.optional]
    fixes = [command for each in pattern.recoveries for command in (each.instead, *each.commands)]
    for command in (*(action.command for action in usual), *fixes):
        yield from _SCRIPT.findall(" ".join(command.split()[:3]))
    yield from (script for rule in pattern.rules for script in _SCRIPT.findall(rule.text))
    named = [path for action in usual if action.name.startswith("edit") for path in action.files]
    named += [path for group in pattern.file_groups for path in group.paths]
    named += [each.step for each in pattern.recoveries if each.change == "restore"]
    named += [rule.text for rule in pattern.rules if rule.follow_up]
    yield from _FILE.findall(" ".join(named))
