"""Finding Codex's rollouts."""

from pathlib import Path

from ingest.folders import chosen_folder


def codex_home() -> Path:
    return chosen_folder("CODEX_HOME", "~/.codex")
