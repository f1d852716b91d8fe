"""Where Claude Code looks for skills, commands and agents, and the places nearby where it does not."""

import os
from collections.abc import Iterator
from pathlib import Path

from ingest.installed.item import INVOKED, ItemKind, Level, Location
from ingest.repositories import is_home

SKILL_FILE = "SKILL.md"
_MISPLACED = "Claude Code loads a skill only from skills/NAME/SKILL.md."
_DEEPEST = 6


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
    found = _skills(folder) if kind == ItemKind.SKILL else _flat_files(folder, kind)
    prefix = f"{plugin}:" if plugin else ""
    return [
        Location(path, prefix + name, kind, level, project, plugin, ignored or ("" if placed else _MISPLACED))
        for path, name, placed in found
    ]


def _skills(folder: Path) -> Iterator[tuple[Path, str, bool]]:
    for entry in _entries(folder):
        if _is_markdown(entry):
            if entry.name.lower() != "readme.md":
                yield Path(entry), entry.name[:-3], False
        elif file := _skill_file(Path(entry)):
            yield file, entry.name, file.name == SKILL_FILE
        else:
            grouped = (_skill_file(Path(inner)) for inner in _entries(Path(entry)))
            yield from ((file, file.parent.name, False) for file in grouped if file)


def _skill_file(folder: Path) -> Path | None:
    files = (entry for entry in _entries(folder) if entry.name.lower() == "skill.md" and _is_markdown(entry))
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
    """Links are followed, but not in a circle."""
    real = os.path.realpath(folder)
    if real in above or len(above) > _DEEPEST:
        return
    for entry in _entries(folder):
        if _is_markdown(entry):
            yield Path(entry)
        elif os.path.isdir(entry):
            yield from markdown_files(Path(entry), (*above, real))


def _is_markdown(entry: os.DirEntry[str]) -> bool:
    return entry.name.endswith(".md") and os.path.isfile(entry)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            usable = (entry for entry in entries if entry.name.isprintable() and entry.name != ".git")
            return sorted(usable, key=lambda entry: entry.name)
    except (OSError, ValueError):
        return []
