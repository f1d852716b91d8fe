"""Turning the lines of one rollout into rows."""

import re
from collections.abc import Iterator, Sequence

import msgspec

from ingest.batch import Batch, Bookmark, Piece, ReplyRow, SessionFacts
from ingest.clients.client import Opening
from ingest.clients.codex import results
from ingest.clients.codex.calls import open_call
from ingest.clients.codex.files import CODEX
from ingest.clients.codex.headers import (
    header_in,
    lost_worktree,
    open_rollout,
    read_header,
    repository_clue,
    session_of,
)
from ingest.clients.codex.records import LINE, Item, Line, Payload, Usage, text_of, texts_of
from ingest.clients.codex.state import CodexPlace, CodexRows, LatestReply
from ingest.clients.logs import Log, UnknownShape
from ingest.clients.rows import count_tokens
from ingest.clients.shapes import Content
from ingest.redaction import excerpt
from ingest.transcripts.decoding import decode_records
from ingest.transcripts.lines import read_lines
from ingest.transcripts.thread import MAX_NAME
from ingest.transcripts.told import told_by
from ingest.transcripts.words import plan_title, tagged
from ingest.vocabulary import Arrival, EventKind, Route

_CALLS = ("function_call", "custom_tool_call", "web_search_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_SILENT = ("session_meta", "world_state", "inter_agent_communication_metadata")
_REQUEST = "## My request for Codex:"  # The desktop app puts files and review findings before it.
_PLAN = ("Implement the plan.", "PLEASE IMPLEMENT THIS PLAN:")
_NOTIFICATION = re.compile(r'<subagent_notification>\s*\{"agent_\w+":"([\w-]+)","status":\{?"(\w+)')
_TIMED_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-7")
_COPYING_MS = 1000
_INJECTED = ("<", "# AGENTS.md")


def read_new(log: Log, bookmark: Bookmark) -> Iterator[Piece]:
    return read_lines(log, bookmark, lambda saved: RolloutReader(log, saved), open_rollout)


def opening(log: Log) -> Opening:
    session, folder = session_of(header := read_header(log), log.path)
    worktree, repository = lost_worktree(header._replace(folder=folder), log.path)
    if worktree:
        return Opening(session, folder.replace(worktree, repository), header.at)
    return Opening(session, folder, header.at, repository_clue(header))


class RolloutReader:
    def __init__(self, log: Log, saved: bytes) -> None:
        self._log = log
        state = msgspec.msgpack.decode(saved, type=CodexPlace) if saved else CodexPlace(SessionFacts(client=CODEX))
        self._rows, self._state, self.told_at = CodexRows(state), state, state.told_at

    def decode(self, line: bytes) -> tuple[list[Line], bool]:
        return decode_records(line, LINE)

    def told_in(self, lines: Sequence[Line]) -> set[bytes]:
        """The model's copy of a message comes before the event."""
        facts = self._state.session
        for line in lines:
            if line.payload.role == "user" or line.payload.type == "user_message":
                text = text_of(line.payload.content) or text_of(line.payload.message)
                return set() if text.startswith(_INJECTED) else told_by(text, facts.cwd + facts.id)
        return set()

    def take(self) -> tuple[Batch, bytes]:
        return self._rows.take()

    def read(self, line: Line) -> None:
        rows, state, payload = self._rows, self._state, line.payload
        rows.note_time(line.timestamp)
        if not state.thread:
            self._begin(line)
        elif self._is_copy(line):
            self._is_new_total(payload)
        elif line.type == "response_item":
            self._read_response(payload)
        elif line.type == "event_msg":
            self._read_event(payload)
        elif line.type == "turn_context":
            state.model, state.turn = (payload.model or "")[:MAX_NAME], (payload.turn_id or "")[:MAX_NAME]
            rows.visit(rows.local(payload.cwd or ""))
        elif line.type == "token_usage_record":
            state.has_usage_records = True
            self._count(payload.usage, payload.model)
        elif line.type == "compacted":
            rows.event(rows.next_id(), EventKind.COMPACTION)
        elif line.type not in _SILENT:
            state.shape.unknown_record()

    def _begin(self, line: Line) -> None:
        rows, state, meta = self._rows, self._state, line.payload
        if line.type != "session_meta" or not meta.id:
            raise UnknownShape
        header = header_in(meta)
        session, _ = session_of(header, self._log.path)
        state.worktree = lost_worktree(header, self._log.path)
        rows.begin(header.thread, rows.local(header.folder), session=session, is_subagent=header.is_subagent)
        rows.visit(header.folder)
        if not state.worktree[0] and (clue := repository_clue(header)):
            state.session.visited.append(clue)
        state.headless, state.own_from = header.headless, meta.subagent_history_start_ordinal or 0
        state.session.client_version = meta.cli_version[:MAX_NAME]
        state.session.branch = excerpt((meta.git and meta.git.branch) or "", MAX_NAME)
        if header.is_subagent:
            rows.event("start", EventKind.AGENT_START, meta.agent_role or "")
        else:
            state.session.forked_from = (meta.forked_from_id or "")[:MAX_NAME]

    def _is_copy(self, line: Line) -> bool:
        """A legacy fork repeats its parent's lines with new times. Ids of turns still tell when they were made."""
        state, payload = self._state, line.payload
        if state.own_from:
            return (line.ordinal or 0) < state.own_from
        if line.type == "session_meta" and payload.id != state.thread and state.position <= 1:
            state.copied_at = state.at
        elif state.copied_at and _TIMED_ID.match(payload.turn_id or "") and _TIMED_ID.match(state.thread):
            state.copied_at = -1 if (payload.turn_id or "") < state.thread else 0
        elif state.copied_at > 0:
            state.copied_at = state.at if state.at - state.copied_at < _COPYING_MS else 0
        return bool(state.copied_at)

    def _read_response(self, payload: Payload) -> None:
        rows, state = self._rows, self._state
        state.shape.found(Content.REPLIES)
        if payload.type in _CALLS:
            open_call(rows, payload)
        elif payload.type in _OUTPUTS:
            results.read_output(rows, payload)
        elif payload.role == "assistant":
            if state.has_prompt_copy:
                state.shape.missed(Content.PROMPTS)
            rows.said(self._reply(is_new=state.reply.has_calls), text_of(payload.content))
        elif payload.role == "user":
            for text in texts_of(payload.content):
                self._read_injected(text)
        elif payload.call_id and payload.name:
            state.shape.missed(Content.CALLS)

    def _read_injected(self, text: str) -> None:
        """The model's copy of a message is not what was typed, but it shows what the client added."""
        rows = self._rows
        if text.startswith("<skill>"):
            rows.event(
                rows.next_id(), EventKind.SKILL, tagged(text, "name"), Route.AGENT if rows.agent else Route.TYPED
            )
        elif text.startswith("<user_shell_command>"):
            rows.event(rows.next_id(), EventKind.SHELL, text=tagged(text, "command"))
        elif ended := _NOTIFICATION.match(text):
            rows.event(rows.next_id(), EventKind.AGENT_END, ended[2].replace("errored", "error"), ended[1])
        elif text.strip() and not text.lstrip().startswith(_INJECTED):
            self._state.has_prompt_copy = True

    def _read_event(self, payload: Payload) -> None:
        rows, state, kind = self._rows, self._state, payload.type
        if kind == "token_count":
            if self._is_new_total(payload) and payload.info and not state.has_usage_records:
                self._count(payload.info.last_token_usage)
        elif kind == "task_started":
            state.turn, state.prompted = (payload.turn_id or "")[:MAX_NAME], False
        elif kind == "turn_aborted" and text_of(payload.reason) in ("", "interrupted"):
            rows.event(rows.next_id(), EventKind.INTERRUPTION)
        elif kind == "error" or (kind == "task_complete" and bytes(payload.error) != b"null"):
            rows.event(f"error {state.turn or state.at}", EventKind.API_ERROR)
        elif kind == "thread_rolled_back":
            rows.event(rows.next_id(), EventKind.REWIND)
        elif kind == "thread_name_updated":
            state.session.title = excerpt(payload.thread_name or "", MAX_NAME)
        else:
            self._read_item(payload, payload.item or payload)

    def _read_item(self, payload: Payload, item: Item) -> None:
        rows, turn = self._rows, payload.turn_id or self._state.turn
        id = item.id or payload.call_id or payload.event_id
        if item.type in ("user_message", "UserMessage"):
            self._read_typed(text_of(payload.message) or text_of(item.content))
        elif item.type in ("exec_command_end", "CommandExecution"):
            results.read_execution(rows, id, turn, item)
        elif item.type in ("patch_apply_end", "FileChange"):
            results.read_patched(rows, id, turn, text_of(item.status) or ("completed" if payload.success else "failed"))
        elif item.type in ("sub_agent_activity", "SubAgentActivity"):
            if (kind := text_of(item.kind)) == "started":
                results.read_started(rows, id, item.agent_thread_id)
            elif kind in ("completed", "interrupted"):
                rows.event(id, EventKind.AGENT_END, kind.replace("interrupted", "stopped"), item.agent_thread_id)

    def _read_typed(self, text: str) -> None:
        rows, state = self._rows, self._state
        state.shape.found(Content.PROMPTS)
        arrival = Arrival.QUEUED if state.prompted and state.turn else Arrival.PROMPT
        if text.lstrip().startswith("# ") and _REQUEST in text:
            text = text.rpartition(_REQUEST)[2]
        if text.strip() == _PLAN[0] or text.startswith(_PLAN[1]):
            arrival, text = Arrival.PLAN, plan_title(text.removeprefix(_PLAN[1]))
        rows.typed(f"turn {rows.next_id()}", text, arrival)
        state.prompted, state.reply = True, LatestReply()

    def _is_new_total(self, payload: Payload) -> bool:
        """The events repeat. One without figures comes where the count starts again."""
        if payload.type != "token_count":
            return False
        before, usage = self._state.total, payload.info and payload.info.total_token_usage
        self._state.total = (usage.input_tokens + usage.output_tokens) % 2**62 if usage else 0
        return self._state.total != before

    def _count(self, usage: Usage | None, model: str | None = None) -> None:
        """A reply's tokens come before its words in some versions, and after them in others."""
        if usage and (usage.input_tokens or usage.output_tokens):
            self._state.model = (model or self._state.model)[:MAX_NAME]
            reply = self._reply(is_new=self._state.reply.has_tokens)
            cached, written = usage.cached_input_tokens, usage.cache_write_input_tokens
            fresh = usage.input_tokens - cached - written
            count_tokens(reply, fresh=fresh, output=usage.output_tokens, cached=cached, written=written)
            self._state.reply.has_tokens = True

    def _reply(self, *, is_new: bool) -> ReplyRow:
        rows, state = self._rows, self._state
        if is_new or not state.reply.key:
            state.reply = LatestReply(rows.key("reply", rows.next_id()))
        return rows.reply(state.reply.key, state.model)
