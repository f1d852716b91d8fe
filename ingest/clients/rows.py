"""Building rows, for any agent's reader. Text is redacted and bounded here."""

from datetime import datetime
from typing import Any

import msgspec

from ingest import clock
from ingest.batch import Batch, CallRow, ReplyRow, Run, SessionFacts, record_key
from ingest.clients.patches import describe_patch
from ingest.clients.shapes import Content, Shape
from ingest.excerpts import (
    MAX_ANSWER,
    MAX_INPUT,
    empty_run,
    failure_excerpt,
    hidden_failure,
    input_excerpt,
    may_mask_failure,
)
from ingest.redaction import excerpt
from ingest.secrets.paths import masked_path
from ingest.steps import decode_steps, encode_steps
from ingest.steps.programs import is_look
from ingest.transcripts.records import MAX_COUNT
from ingest.transcripts.thread import END_OF_TIME, MAX_NAME, REMARK_WITHIN, State, Thread
from ingest.transcripts.tool_uses import describe
from ingest.transcripts.words import typed_words
from ingest.vocabulary import EXIT_LINE, Arrival, EventKind, Origin, Outcome, Tool


class Place(State, omit_defaults=True):
    """A reader adds its own fields. Any text among them goes into `held`, which forgetting empties."""

    thread: str = ""  # The agent's id for this log: the session's, or a subagent's.
    headless: bool = False
    shape: Shape = msgspec.field(default_factory=Shape)


class Rows(Thread):
    """A row that is handed over again replaces the stored one, but keeps its place in time."""

    state: Place

    def __init__(self, state: Place) -> None:
        super().__init__(state)
        self.agent = state.thread if state.session.origin == Origin.SUBAGENT else ""

    def begin(self, thread: str, folder: str, *, session: str = "", is_subagent: bool = False) -> None:
        facts = self.state.session
        self.state.thread, facts.id = thread[:MAX_NAME], (session or thread)[:MAX_NAME]
        facts.cwd, facts.opened_at = masked_path(folder), self.state.at
        if is_subagent:
            facts.origin, self.agent = Origin.SUBAGENT, self.state.thread
            self.state.shape.found(Content.PROMPTS)  # Nobody types to it.

    def take(self) -> tuple[Batch, bytes]:
        """A session in which nothing has happened yet is not stored."""
        self.state.shape.require_known()
        self.keep_last_said()
        batch, self.batch = self.batch, Batch(self.state.session)
        batch.revises, batch.ends_unread = True, self.state.shape.has_changed
        return batch if self.state.position else Batch(SessionFacts()), msgspec.msgpack.encode(self.state)

    def note_time(self, moment: datetime | float | None) -> None:
        """A record without a usable time takes that of the one before it."""
        at = clock.milliseconds(moment) if isinstance(moment, datetime) else moment
        if at and 0 < at < END_OF_TIME:
            self.state.at = int(at)
            self.state.latest = max(self.state.latest, self.state.at)

    def visit(self, folder: str) -> None:
        facts = self.state.session
        if folder and (folder := masked_path(folder)) not in (facts.cwd, *facts.visited):
            facts.visited.append(folder)

    def key(self, *ids: str) -> int:
        """An agent's ids need be unique only within one thread."""
        return record_key(self.state.session.client, self.state.thread, *ids)

    def uuid(self, *ids: str) -> str:
        return f"{self.key(*ids) % 2**64:016x}"

    def typed(self, id: str, text: str, arrival: Arrival = Arrival.PROMPT, *, command: str = "") -> None:
        """A subagent's task is nobody's typing."""
        if not self.agent and ((words := typed_words(text)) or command):
            self.add_turn(self.uuid(id), arrival, words, command=command, automated=self.state.headless)

    def event(self, id: str, kind: EventKind, name: str = "", text: str = "") -> None:
        self.add_event(self.uuid(id), kind, name, text)

    def retract(self, keys: list[int]) -> None:
        """Take back turns and events, whether or not they have been stored."""
        batch = self.batch
        batch.turns = [row for row in batch.turns if row.key not in keys]
        batch.events = [row for row in batch.events if row.key not in keys]
        batch.retracted += keys

    def reply(self, key: int, model: str) -> ReplyRow:
        row = ReplyRow(key, self.state.at, self.next_position(), self.agent, model[:MAX_NAME])
        return self.batch.replies.setdefault(str(key), row)

    def call(self, id: str, name: str, tool: Tool, given: dict[str, Any]) -> CallRow:
        """`given` has the keys that `describe` reads; also `patch` for an edit, and `folder` for a command."""
        call = CallRow(self.key("call", id), self.state.at, self.next_position(), self.agent, "", tool)
        call.name = excerpt(name, MAX_NAME) if tool in (Tool.MCP, Tool.OTHER) else name
        if tool == Tool.MCP:
            call.new = input_excerpt(msgspec.json.encode(given))
        elif tool == Tool.DELEGATE:
            call.call_id = id[:100]
        self.describe(call, given)
        self.state.shape.found(Content.CALLS)
        if earlier := self.batch.calls.get(call.key):
            call.at, call.position = earlier.at, earlier.position
        self.batch.calls[call.key] = call
        self.state.remark_within = max(0, self.state.remark_within - 1)
        return call

    def describe(self, call: CallRow, given: dict[str, Any]) -> None:
        if call.tool == Tool.EDIT and isinstance(patch := given.get("patch"), str):
            describe_patch(call, patch)
            return
        describe(call, {} if call.tool in (Tool.MCP, Tool.OTHER) else given)
        folder = given.get("folder") if call.tool == Tool.SHELL else None
        if isinstance(folder, str) and folder.rstrip("/") not in ("", ".", self.state.session.cwd):
            folder = excerpt(masked_path(folder), MAX_INPUT)
            steps = decode_steps(call.steps)
            call.steps = encode_steps([msgspec.structs.replace(each, folder=each.folder or folder) for each in steps])

    def end(self, call: CallRow, outcome: Outcome, output: str = "") -> None:
        call.outcome, call.ended_at = outcome, self.state.at
        call.output = _worth_keeping(call, output)
        self.batch.calls[call.key] = call
        if call.output and call.tool != Tool.QUESTION:
            self.state.remark_within = REMARK_WITHIN

    def exit(self, call: CallRow, code: int | None, output: str) -> None:
        if code:
            self.end(call, Outcome.FAILED, f"{EXIT_LINE} {code}\n{output}")
        else:
            self.end(call, Outcome.UNKNOWN if code is None else Outcome.OK, output)


def count_tokens(reply: ReplyRow, *, fresh: int, output: int, cached: int = 0, written: int = 0) -> None:
    """`fresh` is the input that was neither read from the cache nor written to it. `output` includes reasoning."""
    counts = (min(max(0, each), MAX_COUNT) for each in (fresh, output, cached, written))
    reply.input_tokens, reply.output_tokens, reply.cache_read_tokens, reply.cache_write_tokens = counts


def note_subagent(call: CallRow, agent: str, status: str = "") -> None:
    call.run = msgspec.json.encode(Run(agent[:100], status)).decode()


def _worth_keeping(call: CallRow, output: str) -> str:
    if call.outcome in (Outcome.FAILED, Outcome.DENIED):
        return failure_excerpt(output)
    if call.outcome not in (Outcome.OK, Outcome.UNKNOWN) or not output:
        return ""
    if call.tool == Tool.QUESTION:
        return excerpt(output, MAX_ANSWER)
    if call.tool != Tool.SHELL or is_look(call.step):
        return ""
    doubtful = call.outcome == Outcome.UNKNOWN or may_mask_failure(call.target, call.step)
    return (hidden_failure(output) if doubtful else "") or empty_run(output)
