"""Which plugins are installed, and in which projects each is enabled."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ingest.folders import config_folder
from ingest.installed.item import Location
from ingest.installed.locations import entries_in
from ingest.installed.plugin_files import MANIFEST, plugin_files
from ingest.installed.settings import read_object, table
from ingest.repositories import slashed

Enabled = dict[str, dict[str, Any]]  # What `enabledPlugins` comes to in each project; under "", the user's own.


def plugin_locations(projects: list[str]) -> list[Location]:
    """Those installed for the user, and those installed for one of these projects or enabled there."""
    enabled = {project: table("enabledPlugins", project) for project in ("", *projects)}
    return [*_from_marketplaces(enabled), *_among_skills(enabled)]


def _from_marketplaces(enabled: Enabled) -> Iterator[Location]:
    listed = read_object(config_folder() / "plugins" / "installed_plugins.json", "plugins")
    for key, named in sorted(listed.items()):
        installs = [each for each in (named if isinstance(named, list) else [named]) if _is_install(each)]
        users: dict[str, dict[str, bool]] = {}
        for project in enabled:
            if install := _install_for(project, installs, key, enabled):
                users.setdefault(install["installPath"], {})[project] = bool(enabled[project].get(key))
        for folder, states in users.items():
            install = next(each for each in installs if each["installPath"] == folder)
            entry = _entry(key, install)
            files = plugin_files(_in_place(key, entry) or Path(folder), key.partition("@")[0], entry)
            yield from _placed(files, key, states, enabled)


def _is_install(value: object) -> bool:
    return isinstance(value, dict) and isinstance(path := value.get("installPath"), str) and path.isprintable()


def _install_for(project: str, installs: list[dict[str, Any]], key: str, enabled: Enabled) -> dict[str, Any] | None:
    """Its own, or the user's. A project that enables the plugin itself also gets another project's."""
    scoped = [each for each in installs if each.get("scope") in ("project", "local")]
    own = [each for each in scoped if project and slashed(str(each.get("projectPath"))) == slashed(project)]
    borrowed = scoped if enabled[project].get(key) and not enabled[""].get(key) else []
    return next(iter([*own, *(each for each in installs if each not in scoped), *borrowed]), None)


def _entry(key: str, install: dict[str, Any]) -> dict[str, Any]:
    """What its marketplace says of it. Newer clients also keep that with the installation."""
    name, _, marketplace = key.partition("@")
    known = _marketplace(key).get("installLocation")
    place = Path(known) if isinstance(known, str) else config_folder() / "plugins" / "marketplaces" / marketplace
    entries = read_object(place if os.path.isfile(place) else place / ".claude-plugin/marketplace.json").get("plugins")
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and entry.get("name") == name:
            return entry
    kept = install.get("entryDeclarations")
    return {**kept, "source": kept.get("relativeSource")} if isinstance(kept, dict) else {}


def _marketplace(key: str) -> dict[str, Any]:
    return read_object(config_folder() / "plugins" / "known_marketplaces.json", key.partition("@")[2])


def _in_place(key: str, entry: dict[str, Any]) -> Path | None:
    """From a marketplace that is a folder on this machine, the client loads the original and not its copy."""
    match _marketplace(key).get("source"), entry.get("source"):
        case {"source": "directory", "path": str(top)}, str(source) if os.path.isdir(os.path.join(top, source)):
            return Path(os.path.normpath(os.path.join(top, source)))
    return None


def _among_skills(enabled: Enabled) -> Iterator[Location]:
    """A folder under `skills` that has a manifest is a plugin, and is on until it is turned off."""
    for owner in enabled:
        for entry in entries_in((Path(owner, ".claude") if owner else config_folder()) / "skills"):
            if isinstance(name := read_object(Path(entry, MANIFEST)).get("name"), str):
                key = f"{name}@skills-dir"
                states = {each: enabled[each].get(key) is not False for each in ([owner] if owner else enabled)}
                files = [each for each in plugin_files(Path(entry), name, {}) if each.path.parent != Path(entry)]
                yield from _placed(files, key, states, enabled)


def _placed(files: list[Location], key: str, states: dict[str, bool], enabled: Enabled) -> list[Location]:
    """`states` tells, for each project that has this copy of the plugin, whether it is on there."""
    on = [project for project, state in states.items() if state]
    if "" in on:
        return [replace(each, off_in=frozenset(enabled.keys() - on)) for each in files]
    if on:
        return [replace(each, project=on[0], also_in=frozenset(on[1:])) for each in files]
    return [replace(each, project=min(states), ignored=f"The plugin {key} is not enabled.") for each in files]
