"""One plugin's skills, commands and agents, as its manifest and its marketplace entry lay them out."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ingest.installed.frontmatter import parse
from ingest.installed.instructions import read_instruction_file
from ingest.installed.item import ItemKind, Level, Location
from ingest.installed.locations import SKILL_FILE, locations_of
from ingest.installed.settings import read_object

MANIFEST = ".claude-plugin/plugin.json"


def plugin_files(root: Path, name: str, entry: dict[str, Any]) -> list[Location]:
    manifest = read_object(root / MANIFEST)
    plugin = own if isinstance(own := manifest.get("name"), str) and own and own.isprintable() else name
    found = list(_skills(root, plugin, manifest, entry))
    for kind in (ItemKind.COMMAND, ItemKind.AGENT):
        key = f"{kind}s"
        # The manifest's replace the default folder, and the entry's come on top.
        for declared in (manifest.get(key) or key, entry.get(key)):
            if isinstance(declared, dict) and kind == ItemKind.COMMAND:
                found += _named_commands(root, plugin, declared)
            for folder in _paths(root, declared):
                found += locations_of(kind, folder, Level.PLUGIN, "", plugin, "")
    return found


def _skills(root: Path, plugin: str, manifest: dict[str, Any], entry: dict[str, Any]) -> Iterator[Location]:
    """Named folders add to `skills`, except where several plugins share a marketplace's top folder."""
    folders = [*_paths(root, manifest.get("skills")), *_paths(root, entry.get("skills"))]
    if not (entry.get("source") in (".", "./") and any(map(os.path.isdir, _paths(root, entry.get("skills"))))):
        folders.insert(0, root / "skills" if folders or os.path.isdir(root / "skills") else root)
    for folder in dict.fromkeys(folders):
        if os.path.isfile(file := folder / SKILL_FILE):
            name = parse(read_instruction_file(file).text).string("name") or plugin if folder == root else folder.name
            yield Location(file, f"{plugin}:{name}", ItemKind.SKILL, Level.PLUGIN, plugin=plugin)
        elif folder != root or manifest.get("skills") or entry.get("skills"):
            yield from locations_of(ItemKind.SKILL, folder, Level.PLUGIN, "", plugin, "")


def _named_commands(root: Path, plugin: str, commands: dict[str, Any]) -> Iterator[Location]:
    """Each has a file, or its text in the manifest."""
    for name, fields in commands.items():
        if not isinstance(fields, dict) or not name.isprintable():
            continue
        location = Location(root / f"{MANIFEST}#{name}", f"{plugin}:{name}", ItemKind.COMMAND, Level.PLUGIN, "", plugin)
        location = replace(location, description=_text(fields.get("description")))
        if sources := _paths(root, fields.get("source")):
            yield replace(location, path=sources[0])
        elif content := _text(fields.get("content")):
            yield replace(location, content=content)


def _text(value: object) -> str:
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _paths(root: Path, declared: object) -> list[Path]:
    """The client refuses one that leaves the plugin."""
    names = declared if isinstance(declared, list) else [declared]
    paths = (Path(os.path.normpath(root / name)) for name in names if isinstance(name, str) and name.isprintable())
    return [path for path in paths if path.is_relative_to(root)]
