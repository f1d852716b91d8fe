"""Where Claude Code looks for skills, commands and agents, and the places nearby where it does not."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ingest.installed.item import INVOKED, ItemKind, Level, Location
from ingest.repositories import is_home

SKILL_FILE = "SKILL.md"
_MISPLACED = "Claude Code loads a skill only from skills/NAME/SKILL.md."
_DEEPEST = 6
_MOST_ENTRIES = 5_000  # In one `skills` folder, or under one of commands, agents or rules.


def is_project_here(folder: str) -> bool:
    """The `.claude` of a home folder is a config folder, not a project's."""
    return os.path.isabs(folder) and not is_home(folder) and os.path.isdir(folder)


def locations_in(root: Path, level: Level, project: str = "", plugin: str = "", ignored: str = "") -> list[Location]:
    """`root` is a project's `.claude`, the config folder or a plugin's folder."""
    return [
        location
        for kind in INVOKED
        for location in locations_of(kind, root / f"{kind}s", level, project, plugin, ignored)
    ]


def locations_of(kind: ItemKind, folder: Path, level: Level, project: str, plugin: str, ignored: str) -> list[Location]:
    found = skills_in(folder) if kind == ItemKind.SKILL else _flat_files(folder, kind)
    prefix = f"{plugin}:" if plugin else ""
    return [
        Location(path, prefix + name, kind, level, project, plugin, ignored or ("" if placed else _MISPLACED))
        for path, name, placed in found
    ]


def seen_from(project: str, folder: Path, location: Location) -> Location:
    """A file that lies in the project's folder, in one below it, or in one above it that others share."""
    if not folder.is_relative_to(project):
        kept = f"It lies outside the project, in {folder}, so it is read-only here."
        return replace(location, project=str(folder), also_in=frozenset([project]), kept=kept)
    return replace(location, project=project, subfolder="/".join(folder.relative_to(project).parts))


def distinct(locations: Iterable[Location]) -> list[Location]:
    """A file that several projects load belongs to the one that it lies in."""
    found: dict[Path, Location] = {}
    for location in locations:
        earlier = found.setdefault(location.path, location)
        owner, other = sorted((earlier, location), key=lambda each: (bool(each.kept), bool(each.subfolder)))
        sharing = owner.also_in | other.also_in | ({other.project} - {owner.project} if not other.subfolder else set())
        found[location.path] = replace(owner, also_in=sharing) if owner.project else owner
    return list(found.values())


def skills_in(folder: Path) -> Iterator[tuple[Path, str, bool]]:
    """Each file with its name, and whether it lies at NAME/SKILL.md."""
    for entry in entries_in(folder):
        if _is_markdown(entry):
            if entry.name.lower() != "readme.md":
                yield Path(entry), entry.name[:-3], False
        elif file := _skill_file(Path(entry)):
            yield file, entry.name, file.name == SKILL_FILE
        else:
            grouped = (_skill_file(Path(inner)) for inner in entries_in(Path(entry)))
            yield from ((file, file.parent.name, False) for file in grouped if file)


def _skill_file(folder: Path) -> Path | None:
    files = (entry for entry in entries_in(folder) if entry.name.lower() == "skill.md" and _is_markdown(entry))
    return next(map(Path, files), None)


def _flat_files(folder: Path, kind: ItemKind) -> Iterator[tuple[Path, str, bool]]:
    if folder.suffix == ".md" and os.path.isfile(folder):  # A plugin may name single files.
        yield folder, folder.stem, True
    paths = list(markdown_files(folder))
    boxed = {path.parent for path in paths if path.name == SKILL_FILE and kind == ItemKind.COMMAND} - {folder}
    for path in paths:
        parts = path.relative_to(folder).with_suffix("").parts
        if path.parent not in boxed:
            yield path, ":".join(parts), True
        elif path.name == SKILL_FILE:
            yield path, ":".join(parts[:-1]), True


def markdown_files(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice, and none of the real paths in `above` at all."""
    seen, waiting, room = set(above), deque([(folder, 0)]), _MOST_ENTRIES
    found: list[Path] = []
    while waiting and room > 0:
        current, depth = waiting.popleft()
        if depth <= _DEEPEST and (real := os.path.realpath(current)) not in seen:
            seen.add(real)
            entries = entries_in(current)[:room]
            room -= len(entries)
            found += map(Path, filter(_is_markdown, entries))
            waiting += ((Path(entry), depth + 1) for entry in entries if os.path.isdir(entry))
    return iter(sorted(found))


def _is_markdown(entry: os.DirEntry[str]) -> bool:
    return entry.name.endswith(".md") and os.path.isfile(entry)


def entries_in(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            usable = (entry for entry in entries if entry.name.isprintable() and entry.name != ".git")
            return sorted(usable, key=lambda entry: entry.name)[:_MOST_ENTRIES]
    except (OSError, ValueError):
        return []
