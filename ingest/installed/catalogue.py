"""Everything that is installed, and which file the client takes for a name."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.files import Stamp, stamp
from ingest.installed.instructions import Launch, reachable_instructions
from ingest.installed.item import Installed, ItemKind, Level, Location, Override, read_item
from ingest.installed.locations import distinct, is_project_here, locations_in, seen_from
from ingest.installed.other_instructions import other_readings
from ingest.installed.other_skills import join_others, other_locations
from ingest.installed.plugins import plugin_locations
from ingest.installed.settings import has_bundled_skills, skill_overrides
from ingest.installed.surroundings import has_project_files, skill_parents, subfolders


def read_installed(projects: Iterable[str] = (), clients: Collection[str] = ()) -> list[Installed]:
    """The user's files, the plugins' and those of these project folders, including ones that the client skips.

    Claude Code's are always read, and the skills of the other agents in `clients`.
    """
    folders = sorted(filter(is_project_here, set(projects)))
    items = list(map(read_location, _locations(folders)))
    others, seen = other_locations(folders, clients)
    items = join_others(items, list(map(read_location, others)), seen) if others else items
    for project in {"", *(item.project for item in items)}:
        _mark_shadowed(items, project)
    _mark_overridden(items, folders)
    return items


def read_location(location: Location) -> Installed:
    return replace(_read(location, stamp(location.path)))


def installed_for(items: Iterable[Installed], project: str) -> list[Installed]:
    """What the client finds in a session of that project; with no project, what it finds everywhere.

    A skill that `skillOverrides` turns off is among them, as not `loaded`: its name stays taken. What only other
    agents load comes last.
    """
    here = [item for item in items if item.applies_to(project)]
    winners = _winners(_present(here, project))
    return [
        replace(item, override=item.overrides[project]) if project in item.overrides else item
        for item in (*winners.values(), *(e for e in here if e.others and winners.get(_slot(e)) is not e))
    ]


def find_installed(items: Iterable[Installed], name: str, project: str, *, agent: bool = False) -> Installed | None:
    """The file behind a name seen in a transcript, where a plugin's may lack the plugin."""
    offered = [item for item in installed_for(items, project) if (item.kind == ItemKind.AGENT) == agent]
    matches = (
        [item for item in offered if item.name == name]
        or [item for item in offered if name in item.names]
        or [item for item in offered if item.plugin and f"{item.plugin}:{name}" in item.names]
    )
    return matches[0] if matches else None


def signature(projects: Iterable[str] = (), clients: Collection[str] = ()) -> str:
    """Differs when any skill, command, agent or instruction file does, or a setting that turns skills off."""
    folders = sorted(filter(is_project_here, set(projects)))
    locations = [*_locations(folders), *other_locations(folders, clients)[0]]
    stamps: list[object] = [(_as_text(location), stamp(location.path)) for location in locations]
    for folder in ("", *folders):
        launch = Launch(folder)
        paths = [each.path for each in reachable_instructions(folder)]
        paths += [path for each in (*launch.folders, *launch.subfolders) for path in launch.agents_files(each)]
        paths += [each.location.path for each in other_readings(folder, clients)]
        stamps += [[(path, stamp(path)) for path in paths], skill_overrides(folder), has_bundled_skills(folder)]
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()


def _as_text(location: Location) -> str:
    """The same in every process, which the order of a set is not."""
    plain = replace(location, also_in=frozenset(), off_in=frozenset())
    return ascii((plain, sorted(location.also_in), sorted(location.off_in)))


def _locations(projects: list[str]) -> list[Location]:
    found = locations_in(config_folder(), Level.USER)
    for project in projects:
        for folder in filter(has_project_files, (Path(project), *skill_parents(Path(project)), *subfolders(project))):
            found += [seen_from(project, folder, each) for each in locations_in(folder / ".claude", Level.PROJECT)]
    return distinct(found + plugin_locations(projects))


@lru_cache(maxsize=2048)
def _read(location: Location, state: Stamp) -> Installed:
    return read_item(location)


def _mark_overridden(items: list[Installed], projects: list[str]) -> None:
    """The setting has no say over agents, or over what plugins bring."""
    tables = {project: skill_overrides(project) for project in ("", *projects)}

    def override(item: Installed, project: str) -> Override | None:
        value = tables.get(project, tables[""]).get(item.name)
        return next((each for each in Override if each == value), None)

    named = {name for each in tables.values() for name in each}
    for item in items:
        if item.name in named and item.for_claude and item.kind != ItemKind.AGENT and not item.plugin:
            item.override = override(item, item.project)
            states = {project: override(item, project) for project in projects if item.applies_to(project)}
            item.overrides = {project: state for project, state in states.items() if state != item.override}


def _mark_shadowed(items: list[Installed], project: str) -> None:
    """An item that loses in one project but is loaded in the others does not count as shadowed."""
    present = _present(items, project)
    winners = _winners(present)
    for item in present:
        winner = winners[_slot(item)]
        if winner is not item and item.project == project:
            item.shadowed_by = winner.path


def _present(items: Iterable[Installed], project: str) -> list[Installed]:
    return [item for item in items if item.applies_to(project) and item.for_claude and not item.ignored]


def _slot(item: Installed) -> tuple[bool, str, str]:
    return item.kind == ItemKind.AGENT, item.name, item.subfolder


def _winners(items: list[Installed]) -> dict[tuple[bool, str, str], Installed]:
    winners: dict[tuple[bool, str, str], Installed] = {}
    for item in sorted(items, key=_precedence):
        winners.setdefault(_slot(item), item)
    return winners


def _precedence(item: Installed) -> tuple[int, ...]:
    """The user's skill beats the project's, but the project's agent beats the user's.

    A skill beats a command, and a nearer folder one further up.
    """
    weaker = item.level != (Level.PROJECT if item.kind == ItemKind.AGENT else Level.USER)
    return bool(item.subfolder), item.level == Level.PLUGIN, item.kind == ItemKind.COMMAND, weaker, -len(item.project)
