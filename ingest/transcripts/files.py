"""Finding transcripts."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.json import Decoder

from ingest.transcripts.decoding import decode_part
from ingest.transcripts.records import AgentMeta

# Raise this when the same transcript would give better rows. Files that still exist are then read again.
READER_VERSION = 2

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
            saved = self.path.with_suffix(".meta.json").read_bytes()
        except OSError:
            return AgentMeta()
        return decode_part(saved, Decoder(AgentMeta)) or AgentMeta()

    def _parent_session(self) -> str:
        folders = self.path.parts[-7:-1]
        while "projects" in folders[1:]:  # A folder above it may have any name.
            folders = folders[1:]
        return folders[folders.index("subagents", 1) - 1] if "subagents" in folders[1:] else ""


def find_transcripts(folder: Path, on_error: Callable[[OSError], None]) -> list[Transcript]:
    """All transcripts under a config folder, or under any folder of them. Main files come first."""
    projects = folder / "projects"
    found = []
    for parent, _, names in os.walk(projects if projects.is_dir() else folder, onerror=on_error, followlinks=True):
        for name in names:
            if name.endswith(".jsonl"):
                try:
                    found.append(Transcript.at(Path(parent, name)))
                except OSError as error:
                    on_error(error)
    return sorted(found, key=lambda transcript: (bool(transcript.agent), str(transcript.path)))
