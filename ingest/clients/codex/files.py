"""Finding Codex's rollouts. They are filed by date, moved when archived, and compressed when old."""

from pathlib import Path

from ingest.clients.logs import Log, logs_at
from ingest.folders import chosen_folder
from ingest.transcripts.walking import OnError, files_under, is_folder

CODEX = "codex"
COMPRESSED = ".zst"
_ENDINGS = (".jsonl", f".jsonl{COMPRESSED}")
_FOLDERS = ("sessions", "archived_sessions")


def codex_home() -> Path:
    return chosen_folder("CODEX_HOME", "~/.codex")


def home_of(rollout: Path) -> Path:
    return next((each.parent for each in rollout.parents if each.name in _FOLDERS), rollout.parent)


def find_rollouts(place: Path, on_error: OnError) -> list[Log]:
    """Oldest first. A plain file wins over its compressed twin."""
    folders = [home / name for home in (place, place / ".codex") for name in _FOLDERS]
    paths = {
        entry.path
        for folder in folders
        if is_folder(folder, on_error)
        for entry in files_under(folder.resolve(), _ENDINGS, on_error)
        if entry.name.startswith("rollout-")
    }
    if place.name.startswith("rollout-") and place.name.endswith(_ENDINGS):
        paths.add(str(place))
    plain_first = (each for each in paths if not each.endswith(COMPRESSED) or each[: -len(COMPRESSED)] not in paths)
    return logs_at(CODEX, sorted(map(Path, plain_first), key=lambda path: path.name), on_error)
