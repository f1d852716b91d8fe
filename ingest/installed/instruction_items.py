"""Instruction files as items of the library: CLAUDE.md and its imports, AGENTS.md, rule files and memory."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.catalogue import read_location
from ingest.installed.instructions import hiding_files, instruction_files, memory_index
from ingest.installed.item import Installed, ItemKind, Level, Location
from ingest.installed.locations import is_project_here

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_MEMORY_LINES = 200  # The client loads no more of the index.


def instruction_items(project: str) -> list[Installed]:
    """Those of one project, or with none the user's, including an AGENTS.md that the client skips."""
    if project and not is_project_here(project):
        return []
    root, level = (Path(project), Level.PROJECT) if project else (config_folder(), Level.USER)
    paths, shared = instruction_files(project), root / "AGENTS.md"
    found = [Location(path, _name(path, root), ItemKind.RULE, level, project) for path in paths]
    if project and shared not in paths and os.path.isfile(shared) and not any(map(shared.samefile, paths)):
        why = f"Claude Code skips it, because {hiding_files(project)[0].name} exists and does not import it."
        found.append(Location(shared, shared.name, ItemKind.RULE, level, project, ignored=why))
    items = list(map(read_location, found))
    return [replace(item, description="") for item in items] + (_memory(project) if project else [])


def instructions_of(projects: Iterable[str]) -> list[Installed]:
    """The user's, then each project's. A file that several import is listed once."""
    found: dict[Path, Installed] = {}
    for project in ("", *projects):
        for item in instruction_items(project):
            found.setdefault(item.path, item)
    return list(found.values())


def _memory(project: str) -> list[Installed]:
    path = memory_index(project)
    if not os.path.isfile(path):
        return []
    item = read_location(Location(path, path.name, ItemKind.RULE, Level.PROJECT, project))
    return [replace(item, description="", linked_outside=False, unreadable="Claude Code writes this file itself.")]


def _name(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name


def is_memory(item: Installed) -> bool:
    return item.path.name == "MEMORY.md" and item.path.parent.name == "memory"


def waits_for(item: Installed) -> list[str]:
    """The paths of a rule file that is loaded only once a matching file has been read."""
    paths = item.frontmatter.get("paths") or []
    return [str(each) for each in paths] if isinstance(paths, list) else [str(paths)]


def loaded_text(item: Installed) -> str:
    """What reaches the model."""
    text = _COMMENT.sub("", item.body)
    return "".join(text.splitlines(keepends=True)[:_MEMORY_LINES]) if is_memory(item) else text
