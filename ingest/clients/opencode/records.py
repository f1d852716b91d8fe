"""The fields of OpenCode's sessions, messages and parts that are used. The format is private, so all are optional."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from ingest.transcripts.records import ABSENT

Stamps = dict[str, tuple[int, int]]  # For each session: how many parts it has, and a checksum of its latest.


class Times(Struct, gc=False):
    created: float = 0
    completed: float | None = None
    start: float = 0
    end: float | None = None


class Permission(Struct, gc=False):
    permission: str = ""
    action: str = ""


class Session(Struct, gc=False):
    id: str = ""
    parent: str | None = field(default=None, name="parentID")
    directory: str = ""
    title: str = ""
    version: str = ""
    permission: list[Permission] | None = None
    time: Times = field(default_factory=Times)


class Cache(Struct, gc=False):
    read: int = 0
    write: int = 0


class Tokens(Struct, gc=False):
    total: int | None = None
    input: int = 0
    output: int = 0
    reasoning: int = 0
    cache: Cache = field(default_factory=Cache)


class Error(Struct, gc=False):
    name: str = ""


class Message(Struct, gc=False):
    role: str = ""
    time: Times = field(default_factory=Times)
    model: str = field(default="", name="modelID")
    tokens: Tokens | None = None
    error: Error | None = None
    summary: Any = None  # True on the reply that sums up a compaction.


class Metadata(Struct, gc=False):
    exit: int | None = None
    session: str = field(default="", name="sessionId")


class CallState(Struct, gc=False):
    status: str = ""
    input: dict[str, Any] = {}
    output: Raw = ABSENT
    error: str = ""
    metadata: Metadata = field(default_factory=Metadata)
    time: Times = field(default_factory=Times)


class Part(Struct, gc=False):
    type: str = ""
    text: str = ""
    synthetic: bool = False
    ignored: bool = False
    tool: str = ""
    state: CallState | None = None


class Stored(NamedTuple):
    """A message as JSON, with its parts by id."""

    id: str
    created: int
    data: bytes
    parts: Iterator[tuple[str, bytes]]


class Store(Protocol):
    def session(self, id: str) -> Session | None: ...

    def messages(self, session: str) -> Iterator[Stored]:
        """Oldest first. The parts are fetched only if they are asked for."""

    def original(self, session: Session, copied_at: int) -> str:
        """The session that a fork has its message of that time from."""


SESSION, MESSAGE, PART = Decoder(Session), Decoder(Message), Decoder(Part)
