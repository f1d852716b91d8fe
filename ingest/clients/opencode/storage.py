"""The files in which OpenCode kept sessions before it had a database: one for each session, message and part."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ingest.batch import record_key
from ingest.clients.opencode.records import MESSAGE, SESSION, Session, Stamps, Stored
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.files import open_regular
from ingest.transcripts.walking import OnError, files_under

_PARTS_OF_A_MESSAGE = 4  # Roughly.
_LATEST = 3  # Only the last few messages still change.


class Storage:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def session(self, id: str) -> Session | None:
        paths = (Path(project.path, f"{id}.json") for project in _entries(self._folder / "session"))
        return next((decode_part(_content(path), SESSION) for path in paths if os.path.isfile(path)), None)

    def messages(self, session: str) -> Iterator[Stored]:
        found = []
        for id, data in _files(self._folder / "message" / session):
            created = int(message.time.created) if (message := decode_part(data, MESSAGE)) else 0
            found.append(Stored(id, created, data, _files(self._folder / "part" / id)))
        return iter(sorted(found, key=lambda each: (each.created, each.id)))

    def original(self, session: Session, copied_at: int) -> str:
        others = (
            Path(each.name).stem for each in files_under(self._folder / "session", (".json",), lambda error: None)
        )
        older = [each for each in map(self.session, others) if each and each.time.created <= copied_at]
        for other in sorted(older, key=lambda each: -each.time.created):
            if any(message.created == copied_at for message in self.messages(other.id)):
                return other.id
        return ""


def stamps(path: Path, on_error: OnError) -> Stamps:
    found = {}
    for entry in files_under(path / "session", (".json",), on_error):
        id = entry.name.removesuffix(".json")
        messages = _entries(path / "message" / id)
        parts = (part for each in messages[-_LATEST:] for part in _entries(path / "part" / Path(each.name).stem))
        with suppress(OSError):
            latest = [
                f"{each.stat().st_mtime_ns} {each.stat().st_size}" for each in (entry, *messages[-_LATEST:], *parts)
            ]
            found[id] = (len(messages) * _PARTS_OF_A_MESSAGE, record_key(*latest))
    return found


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for entry in _entries(folder):
        if entry.name.endswith(".json"):
            yield entry.name.removesuffix(".json"), _content(Path(entry.path))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)
    return []


def _content(path: Path) -> bytes:
    with open_regular(path) as file:
        return file.read()
