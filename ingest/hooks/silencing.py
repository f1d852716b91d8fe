"""The settings under which Claude Code runs none of the user's hooks."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ingest.errors import UserError
from ingest.hooks.registration import Settings, read_settings, settings_path

_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}


class Silencer(NamedTuple):
    key: str
    path: Path

    def __str__(self) -> str:
        return f"`{self.key}` in {self.path}"


def managed_path() -> Path:
    return Path(_MANAGED.get(sys.platform, "/etc/claude-code"), "managed-settings.json")


def settings_files(project: Path | None) -> list[Path]:
    """Of these, the first that has a setting decides it."""
    own = [settings_path(project), project / ".claude" / "settings.json"] if project else []
    return [managed_path(), *own, settings_path()]


def silencer(project: Path | None = None) -> Silencer | None:
    if _read(managed_path()).get("allowManagedHooksOnly") is True:
        return Silencer("allowManagedHooksOnly", managed_path())
    for path in settings_files(project):
        if (value := _read(path).get("disableAllHooks")) is not None:
            return Silencer("disableAllHooks", path) if value is True else None
    return None


def profile_in(project: Path | None) -> str:
    """SKILLDASH_HOOK_PROFILE, as the settings give it to sessions there."""
    for path in settings_files(project):
        if isinstance(variables := _read(path).get("env"), dict) and "SKILLDASH_HOOK_PROFILE" in variables:
            return str(variables["SKILLDASH_HOOK_PROFILE"])
    return ""


def _read(path: Path) -> Settings:
    with suppress(UserError, OSError, ValueError):
        return read_settings(path) if path.is_file() else {}
    return {}
