"""All that is known about one agent. Nothing outside its own module names its folders, tools or texts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from ingest.batch import Bookmark, Piece
from ingest.clients.logs import Readable
from ingest.clients.setup import Setup
from ingest.transcripts.walking import OnError
from ingest.vocabulary import Manner


class Opening(NamedTuple):
    """What the start of a log says. A subagent's names the session that it worked for, and that session's folder."""

    session_id: str = ""
    folder: str = ""
    at: int = 0
    clue: str = ""  # To a folder that it does not name, or to the repository of a worktree that is gone.


class Reader(Protocol):
    """A module with these two functions. Each is given only what its own agent's `find` gave."""

    def read_new(self, log: Readable, bookmark: Bookmark) -> Iterator[Piece]: ...

    def opening(self, log: Readable) -> Opening: ...


@dataclass(frozen=True)
class Client:
    id: str  # Stored with each session, so it never changes.
    name: str
    folder: Callable[[], Path]  # Where its histories are. The environment is read at every call.
    setup: Setup
    # The logs in its folder, in a copy of it, in a home folder that holds one, or the log that the path is.
    find: Callable[[Path, OnError], Sequence[Readable]]
    reader_module: str  # Imported only when there is something to read.
    folder_variables: tuple[str, ...] = ()  # Those that move its folders out of the home folder.
    forks_copy: bool = False  # Its forks repeat the parent's records under the same ids, and are known by those.
    manners: Mapping[str, Manner] = field(default_factory=dict)  # What the flags of its shell tool do.
    occasions: Mapping[str, str] = field(default_factory=dict)  # When each tool is meant to be used, for a rule.
    # A lesson that uses one of these is about this agent: its tools' names that are no ordinary words,
    tool_words: tuple[str, ...] = ()
    sandbox_words: tuple[str, ...] = ()  # and the terms of its sandbox, if it has one.
    never_started: tuple[str, ...] = ()  # How the error begins when a subagent could not be started.
    own_helpers: tuple[str, ...] = ()  # How the ids begin of subagents that it runs for its own ends.

    @property
    def reader(self) -> Reader:
        return cast(Reader, import_module(self.reader_module))
