"""Instruction files as items of the library: CLAUDE.md and its imports, AGENTS.md, rule files and memory."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.catalogue import read_location
from ingest.installed.instructions import Instructions, Launch
from ingest.installed.item import Installed, ItemKind, Level, Location
from ingest.installed.locations import distinct, seen_from
from ingest.installed.other_instructions import Reading, other_readings

_PROSE = ("", ".md", ".mdc", ".txt")


def instruction_items(project: str) -> list[Installed]:
    """Those that hold in one project, or with none the user's, including ones that the client skips."""
    return list(map(_read, distinct(_locations(project))))


def instructions_of(projects: Iterable[str], clients: Collection[str] = ()) -> list[Installed]:
    """The user's, then each project's, with those of the other agents in `clients`. Each file is listed once."""
    levels = ["", *projects]
    items = list(map(_read, distinct(each for project in levels for each in _locations(project))))
    return _with_others(items, [each for project in levels for each in other_readings(project, clients)])


def _with_others(items: list[Installed], readings: list[Reading]) -> list[Installed]:
    by_file = {os.path.realpath(item.path): item for item in reversed(items)}
    for location in distinct(each.location for each in readings):
        if (real := os.path.realpath(location.path)) not in by_file:
            items.append(by_file.setdefault(real, _read(location)))
    for client, location, note in readings:
        item = by_file[os.path.realpath(location.path)]
        item.others = tuple(dict.fromkeys((*item.others, client)))
        item.notes = tuple(dict.fromkeys(filter(None, (*item.notes, note))))
    return items


def _locations(project: str) -> Iterator[Location]:
    launch = Launch(project)
    if not project:
        for path in launch.users_files:
            yield Location(path, _name(path, config_folder()), ItemKind.RULE, Level.USER)
    folders = [*launch.folders, *launch.subfolders]
    loaded = {folder: launch.files_of(folder) for folder in folders}
    real = {os.path.realpath(path) for paths in loaded.values() for path in paths}
    for folder in folders:
        skipped = [path for path in launch.placed_in(folder) if os.path.realpath(path) not in real]
        for path in (*loaded[folder], *skipped):
            name = _name(path, folder if folder in launch.folders else Path(project))
            why = _why_skipped(path, folder, launch) if path in skipped else ""
            yield seen_from(project, folder, Location(path, name, ItemKind.RULE, Level.PROJECT, ignored=why))
    for index in launch.memory:
        yield Location(
            index, index.name, ItemKind.RULE, Level.PROJECT, project, kept="Claude Code writes this file itself."
        )


def _why_skipped(path: Path, folder: Path, launch: Launch) -> str:
    if launch.excludes(path):
        return "Claude Code skips it, because claudeMdExcludes names it."
    hiding = (launch.hiding_in(folder) or launch.hiding)[0]
    name = hiding.name if hiding.is_relative_to(launch.folder) else hiding
    return f"Claude Code skips it, because {name} exists and does not import it."


def _read(location: Location) -> Installed:
    item = replace(read_location(location), description="")
    if item.path.suffix.lower() not in _PROSE:
        item.kept = item.kept or "It is only imported as instructions, so it is read-only here."
    return item


def _name(path: Path, root: Path) -> str:
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else path.name


def waits_for(item: Installed) -> list[str]:
    """What the agent must read before the file is loaded; empty if every session has it."""
    return Instructions(item.path, item.text).waits_for or ([f"{item.subfolder}/**"] if item.subfolder else [])


def loaded_text(item: Installed) -> str:
    return Instructions(item.path, item.text).sent
