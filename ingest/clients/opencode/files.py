"""Finding OpenCode's sessions: in its databases, and in the files of releases before those."""

import os
from pathlib import Path

from ingest.clients.logs import Log
from ingest.clients.opencode import database, storage
from ingest.folders import chosen_folder
from ingest.transcripts.walking import OnError, is_folder

OPENCODE = "opencode"
_PART_BYTES = 2000  # What a part counts as, when progress is shown.


def opencode_folder() -> Path:
    return chosen_folder("XDG_DATA_HOME", "~/.local/share") / "opencode"


def find_sessions(place: Path, on_error: OnError) -> list[Log]:
    """A log's path is the store's with the session's id after it. An upgrade leaves the files behind: those lose."""
    folders = [
        each for each in (place, place / "opencode", place / ".local/share/opencode") if is_folder(each, on_error)
    ]
    found: dict[str, Log] = {}
    stores = [(each, database.stamps) for each in _databases(place, folders)]
    stores += [(each / "storage", storage.stamps) for each in folders if is_folder(each / "storage/session", on_error)]
    for store, stamps in stores:
        store = store.resolve()
        for session, (parts, checksum) in stamps(store, on_error).items():
            found.setdefault(session, Log(OPENCODE, store / session, parts * _PART_BYTES, checksum))
    return list(found.values())


def _databases(place: Path, folders: list[Path]) -> list[Path]:
    """Each release channel has its own."""
    chosen = os.environ.get("OPENCODE_DB") if place == opencode_folder() else ""
    named = [place / os.path.expanduser(chosen)] if chosen else [place] * place.match("opencode*.db")
    usual = [
        each for folder in folders for each in sorted(folder.glob("opencode*.db"), key=lambda path: len(path.name))
    ]
    return [each for each in dict.fromkeys(named + usual) if os.path.isfile(each)]
