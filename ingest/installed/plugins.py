"""The files of installed plugins."""

from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.item import INVOKED, ItemKind, Level, Location
from ingest.installed.locations import locations_in, locations_of
from ingest.installed.settings import read_object, table
from ingest.repositories import slashed


def plugin_locations(projects: list[str]) -> list[Location]:
    """Those installed for the user, and those installed for one of these projects."""
    config = config_folder()
    by_path = {slashed(project): project for project in projects}
    found: dict[Path, Location] = {}
    for key, installs in sorted(read_object(config / "plugins" / "installed_plugins.json", "plugins").items()):
        for install in installs if isinstance(installs, list) else [installs]:
            if not isinstance(install, dict) or not isinstance(install.get("installPath"), str):
                continue
            scoped = install.get("scope") in ("project", "local")
            project = by_path.get(slashed(str(install.get("projectPath"))), "") if scoped else ""
            if project or not scoped:
                ignored = "" if table("enabledPlugins", project).get(key) else f"The plugin {key} is not enabled."
                for location in _files(Path(install["installPath"]), key.partition("@")[0], project, ignored):
                    if location.path not in found or not project:
                        found[location.path] = location
    return list(found.values())


def _files(root: Path, plugin: str, project: str, ignored: str) -> list[Location]:
    locations = locations_in(root, Level.PLUGIN, project, plugin, ignored)
    manifest = read_object(root / ".claude-plugin" / "plugin.json")
    for kind in INVOKED:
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
