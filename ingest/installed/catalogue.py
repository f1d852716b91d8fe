"""Everything that is installed, and which file the client takes for a name."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.instructions import instruction_files
from ingest.installed.item import Installed, ItemKind, Level, Location, read_item
from ingest.installed.locations import is_project_here, locations_in
from ingest.installed.plugins import plugin_locations
from ingest.installed.settings import has_bundled_skills, skill_overrides

Stamp = tuple[int, ...]


def read_installed(projects: Iterable[str] = ()) -> list[Installed]:
    """The user's files, the plugins' and those of these project folders, including ones that the client skips."""
    items = list(map(read_location, _locations(projects)))
    for project in {"", *(item.project for item in items)}:
        _mark_shadowed(items, project)
    return items


def read_location(location: Location) -> Installed:
    return replace(_read(location, _stamp(location.path)))


def installed_for(items: Iterable[Installed], project: str) -> list[Installed]:
    """What the client loads in a session of that project; with no project, what it loads everywhere."""
    present = [item for item in items if item.project in ("", project) and not item.ignored]
    return list(_winners(present).values())


def find_installed(items: Iterable[Installed], name: str, project: str, *, agent: bool = False) -> Installed | None:
    """The file behind a name seen in a transcript, where a plugin's may lack the plugin."""
    offered = [item for item in installed_for(items, project) if (item.kind == ItemKind.AGENT) == agent]
    matches = (
        [item for item in offered if item.name == name]
        or [item for item in offered if name in item.names]
        or [item for item in offered if item.plugin and f"{item.plugin}:{name}" in item.names]
    )
    return matches[0] if matches else None


def signature(projects: Iterable[str] = ()) -> str:
    """Differs when any skill, command, agent or instruction file does, or a setting that turns skills off."""
    folders = sorted(projects)
    stamps: list[object] = [(location, _stamp(location.path)) for location in _locations(folders)]
    stamps += [(path, _stamp(path)) for folder in ("", *folders) for path in instruction_files(folder)]
    stamps += [_stamp(Path(folder, "AGENTS.md")) for folder in folders]
    stamps += [(skill_overrides(folder), has_bundled_skills(folder)) for folder in ("", *folders)]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


def _locations(projects: Iterable[str]) -> list[Location]:
    config = config_folder()
    folders = sorted(filter(is_project_here, set(projects)))
    found = locations_in(config, Level.USER)
    for folder in folders:
        root = Path(folder, ".claude")
        if os.path.realpath(root) != os.path.realpath(config):
            found += locations_in(root, Level.PROJECT, folder)
    return found + plugin_locations(folders)


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


@lru_cache(maxsize=2048)
def _read(location: Location, stamp: Stamp) -> Installed:
    return read_item(location)


def _mark_shadowed(items: list[Installed], project: str) -> None:
    """An item that loses in one project but is loaded in the others does not count as shadowed."""
    present = [item for item in items if item.project in ("", project) and not item.ignored]
    winners = _winners(present)
    for item in present:
        winner = winners[item.kind == ItemKind.AGENT, item.name]
        if winner is not item and item.project == project:
            item.shadowed_by = winner.path


def _winners(items: list[Installed]) -> dict[tuple[bool, str], Installed]:
    winners: dict[tuple[bool, str], Installed] = {}
    for item in sorted(items, key=_precedence):
        winners.setdefault((item.kind == ItemKind.AGENT, item.name), item)
    return winners


def _precedence(item: Installed) -> tuple[bool, bool, bool]:
    """The user's skill beats the project's, but the project's agent beats the user's. A skill beats a command."""
    strongest = Level.PROJECT if item.kind == ItemKind.AGENT else Level.USER
    return item.level == Level.PLUGIN, item.kind == ItemKind.COMMAND, item.level != strongest
