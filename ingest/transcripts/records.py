"""The fields of a transcript record that are used. The format is private, so all are optional.

Large values stay `Raw`, a view of the line, until something needs them.
"""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Raw, Struct, field

ABSENT = Raw(b"null")
MAX_COUNT = 2**40  # Keeps sums inside SQLite's integers.
Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]


class Block(Struct, gc=False):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Raw = ABSENT
    tool_use_id: str = ""
    content: Raw = ABSENT
    is_error: bool | None = None


class Tokens(Struct, gc=False):
    input_tokens: Count = 0
    output_tokens: Count = 0
    cache_read_input_tokens: Count = 0
    cache_creation_input_tokens: Count = 0


class Iteration(Tokens, gc=False):
    type: str = ""


class Usage(Tokens, gc=False):
    iterations: list[Iteration] | None = None


class Message(Struct, gc=False):
    id: str = ""
    model: str = ""
    content: str | list[Block] = ""
    usage: Usage | None = None
    stop_reason: str | None = "unknown"  # None while the reply is still being written.


class Sender(Struct, gc=False):
    kind: str = ""


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: str | list[Block] = ""
    command_mode: str = ""
    origin: Sender | None = None
    is_meta: bool = False
    names: list[str] | None = None
    hook_name: str = ""
    content: Raw = ABSENT  # Text for a hook's message; any shape for the other types.


class ForkedFrom(Struct, rename="camel", gc=False):
    session_id: str = ""


class Decision(Struct, gc=False):
    source: str = ""


class Record(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str = ""
    uuid: str = ""
    parent_uuid: str | None = None
    timestamp: datetime | None = None
    session_id: str = ""
    request_id: str = ""
    request_session_id: str = ""
    forked_from: ForkedFrom | None = None
    agent_id: str = ""
    cwd: str = ""
    git_branch: str = ""
    version: str = ""
    entrypoint: str = ""
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    prompt_source: str = ""
    origin: Sender | None = None
    message: Message | None = None
    attachment: Attachment | None = None
    content: str | list[Block] = ""
    operation: str = ""
    attribution_skill: str = ""
    source_tool_use_id: str = field(default="", name="sourceToolUseID")
    tool_use_result: Raw = ABSENT
    tool_denial_kind: str = ""
    tool_denial_by_person: bool = False
    tool_call_ended: str = ""
    permission_decision: Decision | None = None
    user_feedback: str = ""
    ai_title: str = ""
    custom_title: str = ""
    data: Raw = ABSENT


class Progress(Struct, rename="camel", gc=False):
    """The `data` of a `progress` record. In some clients it repeats a record of a subagent's."""

    agent_id: str = ""
    message: Record | None = None


class AgentResult(Struct, rename="camel"):
    status: str = ""
    agent_id: str = ""
    total_duration_ms: Count | None = None
    total_tool_use_count: Count = 0
    turn_limit: Raw = ABSENT


class AgentMeta(Struct, rename="camel"):
    """The `.meta.json` beside a subagent's transcript."""

    agent_type: str = ""
    tool_use_id: str = ""


def text_of(content: str | list[Block] | None) -> str:
    if isinstance(content, list):
        return "\n".join([block.text for block in content if block.type == "text"])
    return content or ""
