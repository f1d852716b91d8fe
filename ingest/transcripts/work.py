"""Records of the agent's work: its replies, its calls and their results."""

from ingest.batch import CallRow, ReplyRow, record_key
from ingest.excerpts import may_mask_failure
from ingest.redaction import closing_excerpt, excerpt
from ingest.transcripts import words
from ingest.transcripts.messages import deliver_taken, is_automated, read_notification
from ingest.transcripts.records import Block, Message, Record, Usage, text_of
from ingest.transcripts.thread import MAX_NAME, Thread
from ingest.transcripts.tool_results import OpenCall, result_of, result_text
from ingest.transcripts.tool_uses import describe_block, tool_of
from ingest.vocabulary import Arrival, EventKind, Outcome, Tool

_REPLY_TEXT = 300
_MAX_OPEN_CALLS = 500
_MAX_TOKENS = 2**40  # Keeps sums of absurd figures inside SQLite's integers.


def read_reply(thread: Thread, record: Record, message: Message) -> None:
    if message.model == "<synthetic>":
        if record.is_api_error_message:
            thread.add_event(record.uuid, EventKind.API_ERROR)
        return
    if thread.state.taken and not thread.agent:
        deliver_taken(thread)
    # One reply is written as a line for each block, and each line repeats the usage so far.
    key = record_key("reply", message.id or record.uuid)
    reply = thread.batch.replies.get(key)
    if reply is None:
        reply = ReplyRow(key, thread.state.at, thread.state.position, thread.agent, message.model[:MAX_NAME])
        thread.batch.replies[key] = reply
    if message.usage:
        _count_tokens(reply, message.usage)
    if not thread.agent and (text := text_of(message.content)):
        reply.text = closing_excerpt(text, _REPLY_TEXT)
    if isinstance(message.content, list):
        for block in message.content:
            if block.type == "tool_use":
                _open_call(thread, record, block)


def _count_tokens(reply: ReplyRow, usage: Usage) -> None:
    reply.input_tokens = _larger(reply.input_tokens, usage.input_tokens)
    reply.output_tokens = _larger(reply.output_tokens, usage.output_tokens)
    reply.cache_read_tokens = _larger(reply.cache_read_tokens, usage.cache_read_input_tokens)
    reply.cache_write_tokens = _larger(reply.cache_write_tokens, usage.cache_creation_input_tokens)


def _larger(known: int, reported: int | None) -> int:
    return reported if reported and known < reported < _MAX_TOKENS else known


def _open_call(thread: Thread, record: Record, block: Block) -> None:
    key, tool = record_key("call", record.uuid, block.id), tool_of(block.name)
    name = excerpt(block.name, MAX_NAME) if tool in (Tool.MCP, Tool.OTHER) else block.name
    call = CallRow(key, thread.state.at, thread.next_position(), thread.agent, name, tool)
    call.skill = excerpt(record.attribution_skill, MAX_NAME)
    describe_block(call, block)
    thread.batch.calls.setdefault(key, call)
    thread.state.last_comment = 0
    waiting = thread.state.open_calls
    waiting[block.id] = OpenCall(key, name, tool, tool == Tool.SHELL and may_mask_failure(call.target, call.step))
    if len(waiting) > _MAX_OPEN_CALLS:
        del waiting[next(iter(waiting))]


def read_result(thread: Thread, record: Record, block: Block) -> None:
    waiting = thread.state.open_calls.pop(block.tool_use_id, None)
    if waiting is None:
        return
    result = result_of(waiting, record, block, thread.state.at)
    if call := thread.batch.calls.get(waiting.key):
        call.outcome, call.ended_at = result.outcome, result.ended_at
        call.output, call.run = result.output, result.run
    else:
        thread.batch.late_results[waiting.key] = result
    if waiting.name == "TaskOutput":
        read_notification(thread, record.uuid, result_text(block)[:1000])
    elif result.outcome == Outcome.REFUSED and not thread.agent:
        comment = words.typed_words(record.user_feedback) or words.refusal_comment(result_text(block))
        # Refusing one of several parallel calls repeats the comment on each of them.
        said = record_key(comment)
        if comment and said != thread.state.last_comment:
            thread.add_turn(record.uuid, Arrival.REFUSAL, comment, automated=is_automated(record))
            thread.state.last_comment = said
