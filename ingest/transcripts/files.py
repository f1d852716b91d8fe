"""Finding transcripts."""

import errno
import re
import stat
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec.json import Decoder

from ingest.secrets.paths import masked_file
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.records import AgentMeta
from ingest.transcripts.walking import OnError, files_under
from ingest.vocabulary import CLAUDE_CODE

# Raise this when the same transcript would give better rows. Files that still exist are then read again.
READER_VERSION = 4

_MAX_META = 2**20
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Transcript(NamedTuple):
    path: Path
    size: int
    modified_ns: int

    @classmethod
    def at(cls, path: Path) -> "Transcript":
        status = path.stat()
        return cls(path, status.st_size, status.st_mtime_ns)

    @property
    def client(self) -> str:
        return CLAUDE_CODE

    @property
    def name(self) -> str:
        """What its bookmark is stored under."""
        return masked_file(str(self.path))

    @property
    def agent(self) -> str:
        """The subagent whose work this is; empty for a session's main file."""
        stem = self.path.stem
        return stem.removeprefix("agent-") if stem.startswith("agent-") or self._parent_session() else ""

    @property
    def session_id(self) -> str:
        """Empty where only the records can tell."""
        return self._parent_session() or (self.path.stem if _UUID.fullmatch(self.path.stem) else "")

    def main_file(self, session_id: str) -> Path:
        """Where the session's own transcript would be, if this is a subagent's."""
        nested = (folder.parent for folder in self.path.parents if folder.name == session_id)
        return next(nested, self.path.parent) / f"{session_id}.jsonl"

    def meta(self) -> AgentMeta:
        try:
            with open_regular(self.path.with_suffix(".meta.json")) as file:
                saved = file.read(_MAX_META)
        except OSError:
            return AgentMeta()
        return decode_part(saved, Decoder(AgentMeta)) or AgentMeta()

    def _parent_session(self) -> str:
        folders = self.path.parts[-7:-1]
        while "projects" in folders[1:]:  # A folder above it may have any name.
            folders = folders[1:]
        return folders[folders.index("subagents", 1) - 1] if "subagents" in folders[1:] else ""


def open_regular(path: Path, buffering: int = -1) -> BinaryIO:
    """Opening a pipe would wait for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file", str(path))
    return path.open("rb", buffering)


def find_transcripts(folder: Path, on_error: OnError) -> list[Transcript]:
    """All transcripts under a config folder, or under any folder of them. Main files come first."""
    projects = folder / "projects"
    found = []
    for entry in files_under(projects if projects.is_dir() else folder, (".jsonl",), on_error):
        try:
            found.append(Transcript.at(Path(entry.path)))
        except OSError as error:
            on_error(error)
    return sorted(found, key=lambda transcript: (bool(transcript.agent), str(transcript.path)))
