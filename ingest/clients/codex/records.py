"""The fields of a rollout's lines that are used. The format is private, so all are optional."""

from datetime import datetime

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from ingest.transcripts.decoding import decode_part
from ingest.transcripts.records import ABSENT


class Part(Struct, gc=False):
    text: str = ""


class Usage(Struct, gc=False):
    input_tokens: int = 0  # With those of the cache.
    cached_input_tokens: int = 0
    cache_write_input_tokens: int = 0
    output_tokens: int = 0


class Totals(Struct, gc=False):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class Git(Struct, gc=False):
    branch: str | None = None
    repository_url: str | None = None


class Item(Struct, gc=False):
    """What a paginated file reports as an item, a legacy one reports as an event with much the same fields."""

    type: str = ""
    id: str | None = None
    content: Raw = ABSENT
    command: Raw = ABSENT
    source: Raw = ABSENT
    status: Raw = ABSENT
    exit_code: int | None = None
    aggregated_output: Raw = ABSENT
    kind: Raw = ABSENT
    agent_thread_id: str = ""


class Payload(Item, gc=False):
    item: Item | None = None
    turn_id: str | None = None
    role: str = ""
    message: Raw = ABSENT
    name: str = ""
    namespace: str | None = None
    call_id: str | None = None
    event_id: str = ""
    arguments: Raw = ABSENT
    input: Raw = ABSENT
    output: Raw = ABSENT
    action: Raw = ABSENT
    success: bool | None = None
    error: Raw = ABSENT
    reason: Raw = ABSENT
    info: Totals | None = None
    usage: Usage | None = None
    model: str | None = None
    cwd: str | None = None
    thread_name: str | None = None
    # Of `session_meta`:
    session_id: str | None = None
    parent_thread_id: str | None = None
    forked_from_id: str | None = None
    subagent_history_start_ordinal: int | None = None
    cli_version: str = ""
    agent_role: str | None = None
    git: Git | None = None


class Line(Struct, gc=False):
    type: str = ""
    timestamp: datetime | None = None
    ordinal: int | None = None
    payload: Payload = field(default_factory=Payload)


LINE = Decoder(Line)
_PARTS: Decoder[str | list[Part] | None] = Decoder(str | list[Part] | None)


def texts_of(raw: Raw) -> list[str]:
    """A string, or the text of each block."""
    value = decode_part(raw, _PARTS)
    return [value] if isinstance(value, str) else [part.text for part in value or ()]


def text_of(raw: Raw) -> str:
    return "\n".join(filter(None, texts_of(raw)))
