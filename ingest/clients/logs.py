"""The unit of reading: one thread of one agent, with a bookmark of its own."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ingest.secrets.paths import masked_file
from ingest.transcripts.files import Transcript
from ingest.transcripts.walking import OnError


class UnknownShape(Exception):
    """The history is in a shape that its reader does not know."""

    def __str__(self) -> str:
        return "it is in a shape that this version of skilldash does not know"


@dataclass(frozen=True, slots=True)
class Log:
    """It is read again when its size or its time differs. For a session in a database they only stand for those."""

    client: str
    path: Path
    size: int
    modified_ns: int
    session_id: str = ""  # Empty where only the records can tell,
    agent: str = ""  # as is the subagent whose work this is.

    @property
    def name(self) -> str:
        """What its bookmark is stored under."""
        return masked_file(str(self.path))


Readable = Transcript | Log


def logs_at(client: str, paths: Iterable[Path], on_error: OnError) -> list[Log]:
    found = []
    for path in paths:
        try:
            status = path.stat()
        except OSError as error:
            on_error(error)
        else:
            found.append(Log(client, path, status.st_size, status.st_mtime_ns))
    return found
