"""The hooks in the settings files. They are only read: nothing here runs one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.locations import is_project_here
from ingest.installed.settings import read_object, setting


@dataclass(frozen=True)
class Hook:
    path: Path
    project: str  # Empty if it applies everywhere.
    event: str
    matcher: str
    action: str  # Its command, prompt or address.
    condition: str = ""  # Its `if`.

    @property
    def is_off(self) -> bool:
        return setting("disableAllHooks", self.project) is True


def read_hooks(project: str) -> list[Hook]:
    """Those of one project, or with none the user's. What is not in the client's shape is passed over."""
    if project and not is_project_here(project):
        return []
    root = Path(project, ".claude") if project else config_folder()
    names = ("settings.json", "settings.local.json") if project else ("settings.json",)
    return [hook for name in names for hook in _hooks_in(root / name, project)]


def _hooks_in(path: Path, project: str) -> Iterator[Hook]:
    for event, groups in read_object(path, "hooks").items():
        for group in _objects(groups):
            for handler in _objects(group.get("hooks")):
                arguments = handler.get("args")
                words = [handler.get("command") or handler.get("prompt") or handler.get("url") or ""]
                action = " ".join(map(str, words + (arguments if isinstance(arguments, list) else [])))
                yield Hook(path, project, event, str(group.get("matcher") or ""), action, str(handler.get("if") or ""))


def _objects(value: object) -> list[dict[str, object]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
