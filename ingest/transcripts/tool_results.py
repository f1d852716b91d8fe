"""A `tool_result` block as the end of a call."""

import msgspec
from msgspec.json import Decoder

from ingest.batch import BACKGROUND, TURN_LIMIT, Result, Run
from ingest.excerpts import MAX_ANSWER, empty_run, failure_excerpt, hidden_failure
from ingest.redaction import excerpt
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.records import AgentResult, Block, Record, text_of
from ingest.transcripts.words import INTERRUPTION, refusal_comment, typed_words
from ingest.vocabulary import RELAYING, Outcome, Tool

_CONTENT: Decoder[str | list[Block] | None] = Decoder(str | list[Block] | None)
_AGENT_RESULT: Decoder[AgentResult | str | None] = Decoder(AgentResult | str | None)
_REFUSAL = ("The user doesn't want to proceed with this tool use.", "The user doesn't want to take this action")
_TERSE_REFUSALS = ("User rejected tool use", "Tool use was rejected")
_CANCELLATIONS = (
    INTERRUPTION,
    "Interrupted by user",
    "Sibling tool call errored",
    "Cancelled: parallel tool",
)
_DENIALS = (
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions",
    "PreToolUse:",
    "Hook PreToolUse",
    "This command requires approval",
)


class OpenCall(msgspec.Struct, array_like=True, gc=False):
    key: int
    name: str
    tool: str
    masks_failure: bool  # Its exit status may be that of a later command, as in `make | tail`.
    works: bool = False  # A command that does more than look around, and so can succeed in doing nothing.

    @property
    def relays(self) -> bool:
        return self.tool in RELAYING


def result_text(block: Block) -> str:
    return text_of(decode_part(block.content, _CONTENT))


def result_of(call: OpenCall, record: Record, block: Block, at: int) -> Result:
    if block.is_error:
        text = result_text(block).removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        outcome = _error_outcome(call, record, text)
        return Result(outcome, at, failure_excerpt(text) if outcome in (Outcome.FAILED, Outcome.DENIED) else "")
    if call.masks_failure or call.works:
        text = result_text(block)
        return Result(Outcome.OK, at, (hidden_failure(text) if call.masks_failure else "") or empty_run(text))
    if call.tool == Tool.QUESTION:
        answers = result_text(block).partition(": ")[2].rpartition(". You can now continue")
        return Result(Outcome.OK, at, excerpt(answers[0] or answers[2], MAX_ANSWER))
    if call.tool in (Tool.DELEGATE, Tool.SKILL):
        return Result(Outcome.OK, at, run=_run(record))
    return Result(Outcome.OK, at)


def refusal_words(call: OpenCall, record: Record, block: Block) -> str:
    """What the user typed on refusing. Older clients leave only the result's text, which another tool can imitate."""
    if record.user_feedback:
        return typed_words(record.user_feedback)
    text = result_text(block)
    by_client = _is_marked_refused(record) or (
        text.startswith(_REFUSAL) and (record.tool_denial_kind or not call.relays)
    )
    return refusal_comment(text) if by_client else ""


def _is_marked_refused(record: Record) -> bool:
    by_decision = record.permission_decision is not None and record.permission_decision.source == "user_reject"
    return by_decision or record.tool_denial_by_person


def _error_outcome(call: OpenCall, record: Record, text: str) -> Outcome:
    if record.tool_call_ended or text.startswith(_CANCELLATIONS):
        return Outcome.INTERRUPTED
    source = record.permission_decision.source if record.permission_decision else ""
    if record.tool_denial_kind and source in ("config", "hook"):
        return Outcome.DENIED
    if (
        _is_marked_refused(record)
        or text.startswith(_REFUSAL)
        or (text.startswith(_TERSE_REFUSALS) and not call.relays)
    ):
        return Outcome.REFUSED
    if record.tool_denial_kind or text.startswith(_DENIALS):
        return Outcome.DENIED
    return Outcome.INTERRUPTED if INTERRUPTION in text[:80] else Outcome.FAILED


def _run(record: Record) -> str:
    reported = decode_part(record.tool_use_result, _AGENT_RESULT)
    if not isinstance(reported, AgentResult):
        return ""
    status = reported.status[:40]
    if bytes(reported.turn_limit) != b"null":
        status = TURN_LIMIT
    elif status.endswith(("_launched", "_spawned")):
        status = BACKGROUND
    run = Run(reported.agent_id[:100], status, reported.total_duration_ms, reported.total_tool_use_count)
    return msgspec.json.encode(run).decode() if run != Run() else ""
