"""Finding Gemini CLI's chats."""

from pathlib import Path

from ingest.folders import chosen_folder


def gemini_folder() -> Path:
    """The variable names the folder above it, and moves that agent's `~/.agents` too."""
    return chosen_folder("GEMINI_CLI_HOME", "~") / ".gemini"
