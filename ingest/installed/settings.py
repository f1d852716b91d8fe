"""What Claude Code's settings files say about skills, plugins and instructions."""

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any

from ingest.folders import config_folder
from ingest.installed.files import Stamp, read_start, stamp
from ingest.installed.surroundings import checkout_of, main_checkout

_LARGEST = 20_000_000  # Bytes. The client's own state grows to several million.


def setting(key: str, project: str) -> Any:
    """The project's personal file beats its shared one, which beats the user's. Tables and lists are merged."""
    merged: Any = None
    for file in _files(project):
        value = read_object(file).get(key)
        if isinstance(merged, dict) and isinstance(value, dict):
            merged = merged | value
        elif isinstance(merged, list) and isinstance(value, list):
            merged = merged + value
        elif value is not None:
            merged = value
    return merged


def _files(project: str) -> list[Path]:
    """Started in a subfolder, the client takes the personal file from the top too, but not the shared one."""
    files = [config_folder() / "settings.json"]
    if project:
        folder = Path(project)
        files.append(folder / ".claude" / "settings.json")
        files += [each / ".claude" / "settings.local.json" for each in (checkout_of(folder), folder) if each]
    return list(dict.fromkeys(files))


def table(key: str, project: str) -> dict[str, Any]:
    value = setting(key, project)
    return value if isinstance(value, dict) else {}


def variable(name: str, project: str) -> str:
    """One that the settings give the client. Those of the user's shell cannot be known from here."""
    return str(table("env", project).get(name, ""))


def skill_overrides(project: str) -> dict[str, Any]:
    return table("skillOverrides", project)


def has_bundled_skills(project: str) -> bool:
    return setting("disableBundledSkills", project) is not True


def allows_outside_imports(folder: Path) -> bool:
    """The client asks once for each project, and keeps the answer in its state file."""
    state = (config_folder() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    answers = read_object(state, "projects").get(main_checkout(folder).as_posix())
    return isinstance(answers, dict) and answers.get("hasClaudeMdExternalIncludesApproved") is True


def read_object(path: Path, key: str = "") -> dict[str, Any]:
    """Empty if the file is missing or holds anything else. The answer is shared: do not change it."""
    value = _read(path, state) if (state := stamp(path)) else None
    if key and isinstance(value, dict):
        value = value.get(key)
    return value if isinstance(value, dict) else {}


@lru_cache(maxsize=256)
def _read(path: Path, state: Stamp) -> Any:
    try:
        return json.loads(read_start(path, _LARGEST))
    except (OSError, ValueError, RecursionError):
        return None
