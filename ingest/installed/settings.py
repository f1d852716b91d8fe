"""What Claude Code's settings files say about skills and plugins."""

import json
from pathlib import Path
from typing import Any

from ingest.folders import config_folder


def setting(key: str, project: str) -> Any:
    """The project's personal file beats its shared one, which beats the user's. Tables are merged key by key."""
    files = [Path(project, ".claude", name) for name in ("settings.json", "settings.local.json") if project]
    merged = None
    for file in (config_folder() / "settings.json", *files):
        if (value := read_object(file).get(key)) is not None:
            merged = merged | value if isinstance(merged, dict) and isinstance(value, dict) else value
    return merged


def table(key: str, project: str) -> dict[str, Any]:
    value = setting(key, project)
    return value if isinstance(value, dict) else {}


def skill_overrides(project: str) -> dict[str, Any]:
    return table("skillOverrides", project)


def has_bundled_skills(project: str) -> bool:
    return setting("disableBundledSkills", project) is not True


def read_object(path: Path, key: str = "") -> dict[str, Any]:
    """Empty if the file is missing or holds anything else."""
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    if key and isinstance(value, dict):
        value = value.get(key)
    return value if isinstance(value, dict) else {}
