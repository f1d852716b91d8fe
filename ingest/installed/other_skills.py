"""The skills that agents other than Claude Code load, found from their setups."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.clients import CLIENTS, client_name
from ingest.installed.item import Installed, ItemKind, Level, Location
from ingest.installed.locations import SKILL_FILE, distinct, seen_from, skills_in
from ingest.installed.site import Site
from ingest.installed.surroundings import subfolders
from ingest.repositories import is_home
from ingest.vocabulary import CLAUDE_CODE

Seen = dict[Path, list[tuple[str, Path]]]  # For each file, the agents that look at it, and in which skills folder.


def other_locations(projects: list[str], clients: Collection[str]) -> tuple[list[Location], Seen]:
    found, seen = [], Seen()
    for client in (each for each in CLIENTS if each in clients and each != CLAUDE_CODE):
        for project, skills in _skill_folders(client, projects):
            for path, name, _ in skills_in(skills):
                if path.relative_to(skills).parts[0].startswith("."):  # The skills that the agent itself brings.
                    continue
                level = Level.PROJECT if project else Level.USER
                location = Location(path, name, ItemKind.SKILL, level, other_root=str(skills.parent))
                found.append(seen_from(project, skills.parent.parent, location) if project else location)
                seen.setdefault(path, []).append((client, skills))
    return distinct(found), seen


def _skill_folders(client: str, projects: list[str]) -> Iterator[tuple[str, Path]]:
    setup = CLIENTS[client].setup
    yield from (("", folder) for folder in setup.user_skill_folders())
    for project in projects:
        above = Site(project).folders if setup.skills_above else [Path(project)]
        for folder in (*above, *subfolders(project)):
            yield from ((project, folder / name) for name in setup.skill_folders if not is_home(str(folder)))


def join_others(own: list[Installed], others: list[Installed], seen: Seen) -> list[Installed]:
    """`own` are Claude Code's. A skill that links make appear in several places is one item, where it really lies."""
    places: dict[tuple[str, str, str], list[Installed]] = defaultdict(list)
    for item in others:
        places[_identity(item)].append(item)
    joined = []
    for item in own:
        alike = places.pop(_identity(item), []) if item.kind == ItemKind.SKILL and not item.plugin else []
        joined.append(_as_one([item, *alike], seen) if alike else item)
    return joined + [_as_one(alike, seen) for alike in places.values()]


def _identity(item: Installed) -> tuple[str, str, str]:
    return item.project, item.subfolder, os.path.realpath(item.path)


def _as_one(alike: list[Installed], seen: Seen) -> Installed:
    first, paths = alike[0], list(dict.fromkeys(each.path for each in alike))
    problems: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        for client, skills in seen.get(path, ()):
            problems[client].append(skill_problem(client, first, path, skills))
    loading = tuple(client for client in CLIENTS if "" in problems.get(client, ()))
    skipping = tuple(f"{client_name(id)} skips it: {why[0]}." for id, why in problems.items() if id not in loading)
    home = min(
        alike, key=lambda each: (os.path.islink(each.path.parent) or os.path.islink(each.path), _is_linked(each))
    )
    item = replace(first, others=loading, notes=skipping)
    if first.ignored or home.path == first.path:
        home = first
    item.path, item.other_root, item.linked_outside = home.path, home.other_root, home.linked_outside
    item.links = tuple(path for path in paths if path != home.path)
    if not first.for_claude and not loading:
        item.ignored, item.notes = first.ignored or " ".join(skipping), ()
    return item


def _is_linked(item: Installed) -> bool:
    """Its whole skills folder is a link."""
    return os.path.islink(item.path.parent.parent)


def skill_problem(client: str, item: Installed, path: Path, skills: Path) -> str:
    """Why the agent skips the file at this path in one of its skills folders."""
    setup, depth = CLIENTS[client].setup, len(path.relative_to(skills).parts)
    if path.name != SKILL_FILE or depth < 2 or (depth > 2 and not setup.grouped_skills):
        return f"it is not at skills/NAME/{SKILL_FILE}"
    if os.path.islink(path) and not setup.linked_skill_files:
        return f"its {SKILL_FILE} is a link, where only its folder may be one"
    if item.unreadable and not item.text:
        return "it cannot be read"
    missing = [field for field in setup.needed_fields if not item.frontmatter.get(field)]
    return f"its frontmatter has no {missing[0]}" if missing else ""
