"""The fields of a chat that are used. The format is private, so all are optional."""

from datetime import datetime
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from ingest.transcripts.decoding import decode_text
from ingest.transcripts.records import ABSENT


class Response(Struct, gc=False):
    output: Raw = ABSENT
    error: Raw = ABSENT


class FunctionResponse(Struct, gc=False):
    response: Response | None = None


class Part(Struct, rename="camel", gc=False):
    text: str = ""
    thought: bool = False
    function_response: FunctionResponse | None = None


Content = str | list[Part] | None


class ToolCall(Struct, rename="camel", gc=False):
    id: str = ""
    name: str = ""
    args: dict[str, Any] = {}
    status: str = ""
    timestamp: datetime | None = None  # Of its latest change.
    result: Content = None
    agent_id: str = ""


class Tokens(Struct, gc=False):
    input: int = 0  # With the cached ones.
    cached: int = 0
    output: int = 0  # Without the thoughts.
    thoughts: int = 0
    tool: int = 0


class Patch(Struct, rename="camel", gc=False):
    remove_ids: list[str] = []


class Record(Struct, rename="camel", gc=False):
    """A line of a `.jsonl` file, one of its messages, or the whole of a `.json` file."""

    id: str = ""
    type: str = ""
    timestamp: datetime | None = None
    content: Content = None
    display_content: Content = None
    tool_calls: list[ToolCall] | None = None
    tokens: Tokens | None = None
    model: str = ""
    session_id: str = ""
    project_hash: str = ""
    start_time: datetime | None = None
    kind: str = ""
    summary: str = ""
    messages: list[Raw] | None = None
    set: "Record | None" = field(default=None, name="$set")
    patch: Patch | None = field(default=None, name="$patch")
    rewind_to: str = field(default="", name="$rewindTo")


RECORD = Decoder(Record)


def text_of(content: Content) -> str:
    return content if isinstance(content, str) else "".join(each.text for each in content or () if not each.thought)


def answer_of(call: ToolCall) -> tuple[str, str]:
    """Its output and its error."""
    for part in call.result if isinstance(call.result, list) else ():
        if response := part.function_response and part.function_response.response:
            return decode_text(response.output), decode_text(response.error)
    return text_of(call.result), ""
