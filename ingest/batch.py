"""What a reader hands to the store. Text in it is already redacted and bounded.

Each row's fields are columns of the model of the same name.
"""

from dataclasses import dataclass, field
from hashlib import blake2b

import msgspec

from ingest.vocabulary import CLAUDE_CODE, Origin, Outcome


def record_key(*parts: str) -> int:
    digest = blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Row(msgspec.Struct, array_like=True, gc=False):
    key: int
    at: int
    position: int
    agent: str


class TurnRow(Row):
    uuid: str
    arrival: str
    text: str
    command: str = ""
    automated: bool = False
    pasted: str = "[]"


class CallRow(Row):
    name: str
    tool: str
    target: str = ""
    steps: str = ""
    step: str = ""
    old: str = ""
    new: str = ""
    skill: str = ""
    call_id: str = ""
    outcome: str = Outcome.PENDING
    ended_at: int = 0
    output: str = ""
    run: str = ""
    description: str = ""
    parameters: str = ""
    prose: str = ""


class ReplyRow(Row):
    model: str
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    remark: str = ""


class EventRow(Row):
    kind: str
    name: str = ""
    text: str = ""


class Result(msgspec.Struct, gc=False):
    """How a call ended."""

    outcome: str
    ended_at: int
    output: str = ""
    run: str = ""


BACKGROUND, TURN_LIMIT = "background", "turn-limit"


class Run(msgspec.Struct, omit_defaults=True):
    """What the result of a call says about the subagent that it started. Stored in `Call.run`."""

    agent: str = ""
    status: str = ""  # One of the two above, or the client's own word, such as completed or forked.
    duration_ms: int | None = None
    calls: int = 0


class SessionFacts(msgspec.Struct, omit_defaults=True):
    id: str = ""
    origin: str = Origin.TRANSCRIPT
    cwd: str = ""
    branch: str = ""
    client_version: str = ""
    title: str = ""
    opened_at: int = 0
    forked_from: str = ""
    offered_skills: list[str] = []
    visited: list[str] = []
    client: str = CLAUDE_CODE


@dataclass(slots=True)
class Batch:
    session: SessionFacts
    turns: list[TurnRow] = field(default_factory=list)
    calls: dict[int, CallRow] = field(default_factory=dict)
    replies: dict[str, ReplyRow] = field(default_factory=dict)  # One for each key.
    events: list[EventRow] = field(default_factory=list)
    former_keys: dict[int, int] = field(default_factory=dict)  # Under which a reply may have been forgotten.
    late_results: dict[int, Result] = field(default_factory=dict)  # For calls of an earlier batch.
    opted_out: bool = False  # The hook said so in the transcript, having no room for its note.
    ends_unread: bool = False  # What follows its rows is in a newer shape.
    revises: bool = False  # Its calls replace those stored under their keys,
    retracted: list[int] = field(default_factory=list)  # and these turns and events have proved to be copies.


@dataclass(frozen=True, slots=True)
class Bookmark:
    """A row of `Source`."""

    path: str
    session_id: str = ""
    size: int = -1
    modified_ns: int = 0
    offset: int = 0
    fingerprint: str = ""
    rewritten: bool = False
    reader_version: int = 0
    state: bytes = b""
    skipped_lines: int = 0
    error: str = ""


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a file: its rows and the bookmark after them, which are stored together."""

    batch: Batch
    bookmark: Bookmark
    length: int = 0
    skipped_lines: int = 0
    supersedes: tuple[str, ...] = ()  # The threads whose stored rows these replace.
