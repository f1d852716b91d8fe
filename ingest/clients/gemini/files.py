"""Finding Gemini CLI's chats."""

import os
from pathlib import Path

from ingest.clients.logs import Log, logs_at
from ingest.folders import chosen_folder
from ingest.transcripts.walking import OnError, files_under, is_folder

GEMINI = "gemini"
_ENDINGS = (".json", ".jsonl")


def gemini_folder() -> Path:
    """The variable names the folder above it, and moves that agent's `~/.agents` too."""
    return chosen_folder("GEMINI_CLI_HOME", "~") / ".gemini"


def project_of(chat: Path) -> Path:
    """The folder that the client keeps for the chat's project."""
    return next((each.parent for each in chat.parents[:2] if each.name == "chats"), chat.parent)


def find_chats(place: Path, on_error: OnError) -> list[Log]:
    """A resumed `.json` file has a `.jsonl` twin. Both are read, and hold the same ids."""
    paths = {place} if place.suffix in _ENDINGS and (project_of(place) / "chats") in place.parents else set()
    for folder in (place / "tmp", place / ".gemini" / "tmp"):
        for chats in _chat_folders(folder, on_error):
            paths.update(Path(entry.path) for entry in files_under(chats, _ENDINGS, on_error))
    named = (each for each in paths if each.name.startswith("session-") or each.parent.name != "chats")
    return logs_at(GEMINI, sorted(named, key=lambda path: (path.parent.name != "chats", path)), on_error)


def _chat_folders(folder: Path, on_error: OnError) -> list[Path]:
    try:
        projects = os.listdir(folder) if is_folder(folder, on_error) else []
    except OSError as error:
        on_error(error)
        return []
    return [chats.resolve() for name in projects if is_folder(chats := folder / name / "chats", on_error)]
