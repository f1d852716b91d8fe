"""The instruction files that agents other than Claude Code load, found from their setups."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.clients import CLIENTS
from ingest.installed.instructions import Instructions, read_instruction_file
from ingest.installed.item import ItemKind, Level, Location
from ingest.installed.joint_placement import cut_off, describe_limit, loaded_by
from ingest.installed.locations import is_project_here, seen_from
from ingest.installed.site import Site
from ingest.installed.surroundings import subfolders
from ingest.vocabulary import CLAUDE_CODE


class Reading(NamedTuple):
    client: str
    location: Location
    note: str = ""  # That it is cut off.


def other_readings(project: str, clients: Collection[str]) -> Iterator[Reading]:
    """In one project and its subfolders, or with none at the user's level."""
    others = [each for each in CLIENTS if each in clients and each != CLAUDE_CODE]
    if not others or (project and not is_project_here(project)):
        return
    for folder in (project, *map(str, subfolders(project) if project else ())):
        site = Site(folder)
        for client in others:
            cut = cut_off(client, site, {})
            for path in loaded_by(client, site):
                if folder == project or path.parent == site.folder:
                    note = f"{describe_limit(client, site)}, and so {cut.get(path, 0):,} bytes of this file."
                    yield Reading(client, _location(path, project, site), note if path in cut else "")


def other_instructions(project: str, clients: Collection[str]) -> list[Instructions]:
    """The project's and the user's."""
    paths = (each.location.path for level in (project, "") for each in other_readings(level, clients))
    return list(map(read_instruction_file, dict.fromkeys(paths)))


def _location(path: Path, project: str, site: Site) -> Location:
    if not project:
        name = f"{path.parent.name}/{path.name}"
        return Location(path, name, ItemKind.RULE, Level.USER, other_root=str(path.parent))
    inside = path.is_relative_to(project)
    name, folder = (path.relative_to(project).as_posix(), site.folder) if inside else (path.name, path.parent)
    return seen_from(project, folder, Location(path, name, ItemKind.RULE, Level.PROJECT, other_root=str(folder)))
