"""The files of installed plugins."""

import json
from pathlib import Path
from typing import Any

from ingest.folders import config_folder
from ingest.installed.item import ItemKind, Level, Location
from ingest.installed.locations import locations_in, locations_of
from ingest.repositories import slashed


def plugin_locations(projects: list[str]) -> list[Location]:
    """Those installed for the user, and those installed for one of these projects."""
    config = config_folder()
    by_path = {slashed(project): project for project in projects}
    found: dict[Path, Location] = {}
    for key, installs in sorted(_object(config / "plugins" / "installed_plugins.json", "plugins").items()):
        for install in installs if isinstance(installs, list) else [installs]:
            if not isinstance(install, dict) or not isinstance(install.get("installPath"), str):
                continue
            scoped = install.get("scope") in ("project", "local")
            project = by_path.get(slashed(str(install.get("projectPath"))), "") if scoped else ""
            if project or not scoped:
                ignored = "" if _is_enabled(key, project) else f"The plugin {key} is not enabled."
                for location in _files(Path(install["installPath"]), key.partition("@")[0], project, ignored):
                    if location.path not in found or not project:
                        found[location.path] = location
    return list(found.values())


def _files(root: Path, plugin: str, project: str, ignored: str) -> list[Location]:
    locations = locations_in(root, Level.PLUGIN, project, plugin, ignored)
    manifest = _object(root / ".claude-plugin" / "plugin.json")
    for kind in ItemKind:
        named = manifest.get(f"{kind}s")
        for extra in named if isinstance(named, list) else [named]:
            if not isinstance(extra, str):
                continue
            folder = root / extra
            if kind == ItemKind.SKILL and (file := folder / "SKILL.md").is_file():
                locations.append(
                    Location(file, f"{plugin}:{folder.name}", kind, Level.PLUGIN, project, plugin, ignored)
                )
            else:
                locations += locations_of(kind, folder, Level.PLUGIN, project, plugin, ignored)
    return locations


def _is_enabled(key: str, project: str) -> bool:
    files = [Path(project, ".claude", name) for name in ("settings.local.json", "settings.json") if project]
    for file in (*files, config_folder() / "settings.json"):
        if (enabled := _object(file, "enabledPlugins").get(key)) is not None:
            return bool(enabled)
    return False


def _object(path: Path, key: str = "") -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    if key and isinstance(value, dict):
        value = value.get(key)
    return value if isinstance(value, dict) else {}
