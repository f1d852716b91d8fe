"""Telling which lines are one reply, and counting its tokens once.

One reply is written as a line for each block, and each line repeats the usage so far. The cases are those that ccusage
(https://github.com/ccusage/ccusage) has had to correct.
"""

import re

from msgspec.json import Decoder

from ingest.batch import ReplyRow, record_key
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.records import Message, Progress, Record, Tokens, Usage
from ingest.transcripts.thread import MAX_NAME, OpenReply, State, Thread

# Anthropic's ids are unique. A relay may give one id to every reply of every session.
_UNIQUE_ID = re.compile(r"msg_(?:bdrk_|vrtx_)?01[A-Za-z0-9]{22}")
_REMEMBERED = 8  # Subagents that share a file write their lines in turns.
_PROGRESS = Decoder(Progress)
_NO_USAGE = Usage()


def counted_reply(thread: Thread, record: Record, message: Message) -> ReplyRow:
    """The row of the reply that this line belongs to, with its tokens so far."""
    state, usage = thread.state, message.usage or _NO_USAGE
    prompt = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
    line = OpenReply(0, record.request_id, prompt, usage.output_tokens, bool(message.stop_reason), state.user_records)
    earlier = state.open_replies.pop(message.id, None)
    if earlier and not _is_another(earlier, line, state):
        line.key = earlier.key
    elif not earlier and _UNIQUE_ID.fullmatch(message.id):
        line.key = record_key("reply", message.id)
    else:
        line.key = record_key("reply", record.uuid)  # Copies of the line keep it.
        thread.batch.former_keys[line.key] = record_key("reply", message.id)
    if message.id:
        state.open_replies[message.id] = line
        if len(state.open_replies) > _REMEMBERED:
            del state.open_replies[next(iter(state.open_replies))]
    return _count(thread, line.key, thread.agent, message)


def _is_another(earlier: OpenReply, line: OpenReply, state: State) -> bool:
    """Results arrive while a reply is still being written, so one between two lines proves nothing alone."""
    if earlier.request and line.request:
        return earlier.request != line.request
    if earlier.user_records == line.user_records or not (line.prompt_tokens or line.output_tokens):
        return False
    other_prompt = 0 not in (earlier.prompt_tokens, line.prompt_tokens) and earlier.prompt_tokens != line.prompt_tokens
    other_output = earlier.ended and earlier.output_tokens not in (0, line.output_tokens)
    return other_prompt or other_output or state.last_prompt > earlier.user_records


def read_progress(thread: Thread, record: Record) -> None:
    """It is all that tells of a subagent's tokens once its own file is gone."""
    if b'"agent_progress"' not in bytes(record.data) or not (progress := decode_part(record.data, _PROGRESS)):
        return
    message = progress.message.message if progress.message else None
    if message and progress.agent_id and _UNIQUE_ID.fullmatch(message.id):
        _count(thread, record_key("reply", message.id), progress.agent_id[:MAX_NAME], message)


def _count(thread: Thread, key: int, agent: str, message: Message) -> ReplyRow:
    if (reply := thread.batch.replies.get(name := str(key))) is None:
        reply = ReplyRow(key, thread.state.at, thread.state.position, agent, message.model[:MAX_NAME])
        thread.batch.replies[name] = reply
    if message.usage:
        tokens = _with_advisors(message.usage) if message.usage.iterations else message.usage
        if tokens.input_tokens > reply.input_tokens:
            reply.input_tokens = tokens.input_tokens
        if tokens.output_tokens > reply.output_tokens:
            reply.output_tokens = tokens.output_tokens
        if tokens.cache_read_input_tokens > reply.cache_read_tokens:
            reply.cache_read_tokens = tokens.cache_read_input_tokens
        if tokens.cache_creation_input_tokens > reply.cache_write_tokens:
            reply.cache_write_tokens = tokens.cache_creation_input_tokens
    return reply


def _with_advisors(usage: Usage) -> Tokens:
    """The totals hold every iteration but those of another model that was asked for advice."""
    advisors = [each for each in usage.iterations or () if each.type == "advisor_message"]
    if not advisors:
        return usage
    return Tokens(*(sum(getattr(each, name) for each in (usage, *advisors)) for name in Tokens.__struct_fields__))
