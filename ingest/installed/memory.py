"""The notes that the agent keeps on a project."""

import os
import re
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.locations import markdown_files
from ingest.installed.settings import setting, variable
from ingest.installed.surroundings import main_checkout

INDEX = "MEMORY.md"
_LINES = 200  # The client loads no more of the index,
_CHARACTERS = 25_000  # and no more than this.


def memory_index(project: str) -> Path:
    """It need not exist. A repository's subfolders and worktrees share one."""
    chosen = setting("autoMemoryDirectory", project)
    if isinstance(chosen, str) and chosen.isprintable() and os.path.isabs(folder := os.path.expanduser(chosen)):
        return Path(folder, INDEX)
    name = re.sub("[^A-Za-z0-9]", "-", str(main_checkout(Path(project))))
    return config_folder() / "projects" / name / "memory" / INDEX


def loaded_index(project: str) -> list[Path]:
    """Empty if there is none, or memory is switched off."""
    disabled = variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY", project).lower() in ("1", "true")
    index = memory_index(project)
    return (
        [index] if os.path.isfile(index) and not disabled and setting("autoMemoryEnabled", project) is not False else []
    )


def loaded_part(index: str) -> str:
    return "".join(index[:_CHARACTERS].splitlines(keepends=True)[:_LINES])


def notes_named(index: Path, text: str) -> list[Path]:
    """The agent opens a note when the index points to it."""
    return [note for note in markdown_files(index.parent) if note != index and note.name in text]
