"""Finding OpenCode's sessions."""

from pathlib import Path

from ingest.folders import chosen_folder


def opencode_folder() -> Path:
    return chosen_folder("XDG_DATA_HOME", "~/.local/share") / "opencode"
