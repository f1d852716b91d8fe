"""Records of the agent's work: its replies, its calls and their results."""

from ingest.batch import CallRow, record_key
from ingest.excerpts import may_mask_failure
from ingest.redaction import excerpt
from ingest.steps.programs import is_look
from ingest.transcripts.messages import deliver_taken, is_automated, read_notification
from ingest.transcripts.records import Block, Message, Record
from ingest.transcripts.replies import counted_reply
from ingest.transcripts.thread import MAX_NAME, REMARK_WITHIN, Thread
from ingest.transcripts.tool_results import OpenCall, refusal_words, result_of, result_text
from ingest.transcripts.tool_uses import describe_block, tool_of
from ingest.vocabulary import Arrival, EventKind, Outcome, Tool

_MAX_OPEN_CALLS = 500


def read_reply(thread: Thread, record: Record, message: Message) -> None:
    if message.model == "<synthetic>":
        if record.is_api_error_message:
            thread.add_event(record.uuid, EventKind.API_ERROR)
        return
    # The queue is logged ahead of the conversation, so replies from before the delivery can follow it.
    if thread.state.taken and not thread.agent and thread.state.at > thread.state.taken_at:
        deliver_taken(thread)
    reply = counted_reply(thread, record, message)
    for block in message.content if isinstance(message.content, list) else [Block("text", message.content)]:
        if block.type == "tool_use":
            _open_call(thread, record, block)
        elif block.type == "text":
            thread.said(reply, block.text)


def _open_call(thread: Thread, record: Record, block: Block) -> None:
    key, tool = record_key("call", record.uuid, block.id), tool_of(block.name)
    name = excerpt(block.name, MAX_NAME) if tool in (Tool.MCP, Tool.OTHER) else block.name
    call = CallRow(key, thread.state.at, thread.next_position(), thread.agent, name, tool)
    call.skill = excerpt(record.attribution_skill, MAX_NAME)
    describe_block(call, block)
    thread.batch.calls.setdefault(key, call)
    thread.state.last_comment = 0
    thread.state.remark_within = max(0, thread.state.remark_within - 1)
    waiting = thread.state.open_calls
    works = tool == Tool.SHELL and not is_look(call.step)
    waiting[block.id] = OpenCall(key, name, tool, works and may_mask_failure(call.target, call.step), works)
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
    if result.output and waiting.tool != Tool.QUESTION:
        thread.state.remark_within = REMARK_WITHIN
    if waiting.name == "TaskOutput":
        read_notification(thread, record.uuid, result_text(block)[:1000])
    elif result.outcome == Outcome.REFUSED and not thread.agent:
        comment = refusal_words(waiting, record, block)
        # Refusing one of several parallel calls repeats the comment on each of them.
        said = record_key(comment)
        if comment and said != thread.state.last_comment:
            thread.add_turn(record.uuid, Arrival.REFUSAL, comment, automated=is_automated(record))
            thread.state.last_comment = said
