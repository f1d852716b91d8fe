"""Turning one chat into rows. What the client later removes from a chat did happen, and stays."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence

import msgspec

from ingest.batch import Batch, Bookmark, Piece, SessionFacts
from ingest.clients.client import Opening
from ingest.clients.gemini.calls import SKILL_TOOL, read_call
from ingest.clients.gemini.files import GEMINI, project_of
from ingest.clients.gemini.records import RECORD, Record, text_of
from ingest.clients.gemini.surroundings import folder_among, folder_of, is_headless
from ingest.clients.logs import Log, UnknownShape
from ingest.clients.rows import Place, Rows, count_tokens
from ingest.clients.shapes import Content
from ingest.clues import CLUE
from ingest.redaction import excerpt
from ingest.secrets.paths import masked_path
from ingest.transcripts.decoding import decode_part, decode_records
from ingest.transcripts.files import READER_VERSION, open_regular
from ingest.transcripts.lines import read_lines
from ingest.transcripts.thread import MAX_NAME
from ingest.transcripts.told import told_by, without_told
from ingest.transcripts.words import bare_command
from ingest.vocabulary import Arrival, EventKind, Route

_CLIENTS_OWN = ("<session_context>", "<hook_context>", "<state_snapshot>", "This is the Gemini CLI.", "System: ")
_SHELL_INPUT = re.compile(r"I ran the following shell command:\s*```\w*\n(.*?)\n```", re.DOTALL)
_ATTACHED = "--- Content from referenced files ---"


class Burst(msgspec.Struct, array_like=True):
    """Messages of one time."""

    at: int = 0
    from_user: list[bool] = []
    keys: list[int] = []  # Of their turns and events.


class GeminiPlace(Place, omit_defaults=True):
    skill: tuple[str, int, int] | None = None  # One that was typed: its name, time and position. Its message follows.
    burst: Burst = msgspec.field(default_factory=Burst)

    @property
    def clue(self) -> str:
        """To the project's folder, while that is unknown. A chat visits no other."""
        return "".join(self.session.visited)


def read_new(log: Log, bookmark: Bookmark) -> Iterator[Piece]:
    if log.path.suffix == ".jsonl":
        yield from read_lines(log, bookmark, lambda saved: ChatReader(log, saved))
        return
    reader = ChatReader(log, b"")  # The older form is one object, which the client writes anew each time.
    with open_regular(log.path) as file:
        content = file.read().removeprefix(BOM_UTF8)
    if content.strip():
        if not (whole := decode_part(content, RECORD)):
            raise OSError(0, "it is not complete JSON")
        if whole.messages is None:
            raise UnknownShape
        reader.read(whole)
    batch, _ = reader.take()
    read = Bookmark(bookmark.path, batch.session.id, log.size, log.modified_ns, reader_version=READER_VERSION)
    yield Piece(batch, read, log.size)


def opening(log: Log) -> Opening:
    facts = next(read_new(log, Bookmark(log.name))).batch.session
    return Opening(facts.id, facts.cwd, facts.opened_at, "".join(facts.visited[:1]))


class ChatReader:
    def __init__(self, log: Log, saved: bytes) -> None:
        self._log = log
        state = msgspec.msgpack.decode(saved, type=GeminiPlace) if saved else GeminiPlace(SessionFacts(client=GEMINI))
        self._rows, self._state, self.told_at = Rows(state), state, state.told_at

    def decode(self, line: bytes) -> tuple[list[Record], bool]:
        return decode_records(line, RECORD)

    def told_in(self, records: Sequence[Record]) -> set[bytes]:
        facts = self._state.session
        return told_by("\n".join(_typed(each) for each in records if each.type == "user"), facts.cwd + facts.id)

    def take(self) -> tuple[Batch, bytes]:
        return self._rows.take()

    def read(self, record: Record) -> None:
        rows, state = self._rows, self._state
        if not state.thread:
            self._begin(record)
        if record.id:
            self._read_message(record)
        elif record.patch:
            self._drop_compression(bool(record.patch.remove_ids))
        elif record.rewind_to:
            rows.event(record.rewind_to, EventKind.REWIND)
        elif not (record.set or record.session_id):
            state.shape.unknown_record()
        else:
            self._read_whole(record.set or record)

    def _begin(self, header: Record) -> None:
        rows, state, path = self._rows, self._state, self._log.path
        if not header.session_id:
            raise UnknownShape
        parent = path.parent.name if path.parent.parent == project_of(path) / "chats" else ""
        folder, is_subagent = folder_of(path, header.project_hash), bool(parent) or header.kind == "subagent"
        rows.note_time(header.start_time)
        rows.begin(header.session_id, folder, session=parent, is_subagent=is_subagent)
        if header.project_hash and not folder:
            state.session.visited = [CLUE + header.project_hash[:64]]
        if is_subagent:
            rows.event("start", EventKind.AGENT_START)

    def _read_whole(self, record: Record) -> None:
        told: set[bytes] = set()
        for raw in record.messages or ():
            if message := decode_part(without_told(bytes(raw), told), RECORD):
                self._read_message(message)
                told |= self.told_in([message])
        if record.summary and not self._rows.agent:
            self._state.session.title = excerpt(record.summary, MAX_NAME)

    def _read_message(self, message: Record) -> None:
        rows, state = self._rows, self._state
        rows.note_time(message.timestamp)
        if state.burst.at != state.at or message.tokens:
            state.burst = Burst(state.at)
        turns, events = len(rows.batch.turns), len(rows.batch.events)
        if message.type == "user":
            self._read_user(message)
        elif message.type == "gemini":
            self._read_reply(message)
        elif message.type == "error":
            rows.event(message.id, EventKind.API_ERROR)
        elif text_of(message.content).startswith("Request cancelled"):
            rows.event(message.id, EventKind.INTERRUPTION)
        elif message.type not in ("info", "warning"):
            state.shape.unknown_record()
        if message.type in ("user", "gemini"):
            state.burst.from_user.append(message.type == "user" and not message.tokens)
            state.burst.keys.extend(row.key for row in (*rows.batch.turns[turns:], *rows.batch.events[events:]))

    def _drop_compression(self, removes: bool) -> None:
        """A summary in the user's name, its acknowledgement and copies of recent messages, just before a removal."""
        burst, self._state.burst = self._state.burst, Burst()
        if removes and burst.from_user[:2] == [True, False]:
            self._rows.retract(burst.keys)
            self._rows.event(str(burst.at), EventKind.COMPACTION)

    def _read_user(self, message: Record) -> None:
        rows, state, text = self._rows, self._state, _typed(message)
        if _answers_calls(message):
            state.shape.missed(Content.CALLS)
        elif message.content is None and message.display_content is None:
            state.shape.missed(Content.PROMPTS)
        if not text or rows.agent:
            return
        state.shape.found(Content.PROMPTS)
        if ran := _SHELL_INPUT.match(text):
            rows.event(message.id, EventKind.SHELL, text=ran[1])
            return
        if not state.last_prompt:  # By now the terminal has logged it.
            state.headless = is_headless(self._log.path, state.thread, state.session.opened_at)
        state.last_prompt, skill, state.skill = 1, state.skill, None
        if not (command := bare_command(text) if message.display_content else None):
            rows.typed(message.id, text)
            return
        reached = state.position
        skill = skill if skill and skill[0] == command.name else None
        if skill:
            _, state.at, state.position = skill
        rows.event(message.id, EventKind.COMMAND, command.name, command.arguments)
        rows.typed(message.id, command.arguments, Arrival.COMMAND, command=command.name)
        state.position = max(state.position, reached)
        if skill:
            rows.event(message.id, EventKind.SKILL, command.name, Route.TYPED)

    def _read_reply(self, message: Record) -> None:
        rows, state, calls = self._rows, self._state, message.tool_calls or []
        text = text_of(message.content)
        state.shape.found(Content.REPLIES)
        if message.tokens or (message.model and text):
            reply = rows.reply(rows.key("reply", message.id), message.model)
            rows.said(reply, "" if state.last_comment == reply.key else text)
            state.last_comment = reply.key if text else state.last_comment
            if used := message.tokens:
                fresh, output = used.input + used.tool - used.cached, used.output + used.thoughts
                count_tokens(reply, fresh=fresh, output=output, cached=used.cached)
        elif calls and calls[0].name == SKILL_TOOL:  # No model asked for it.
            state.skill = (excerpt(str(calls[0].args.get("name")), MAX_NAME), state.at, state.position)
            state.position += 2
        for call in calls:
            if state.clue and (folder := folder_among(call.args.values(), state.clue.removeprefix(CLUE))):
                state.session.cwd, state.session.visited = masked_path(folder), []
            read_call(rows, message.id, call)


def _typed(message: Record) -> str:
    text = (text_of(message.display_content) or text_of(message.content).partition(_ATTACHED)[0]).strip()
    return "" if _answers_calls(message) or text.startswith(_CLIENTS_OWN) else text


def _answers_calls(message: Record) -> bool:
    return isinstance(message.content, list) and any(part.function_response for part in message.content)
