"""Turning one of OpenCode's sessions into rows.

Its rows change in place, so each reading starts again at the last message that the user sent. The bookmark holds that
message's id, and no text.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

import msgspec

from ingest.batch import Bookmark, Piece, SessionFacts
from ingest.clients.client import Opening
from ingest.clients.logs import Log, UnknownShape
from ingest.clients.opencode.calls import read_call
from ingest.clients.opencode.database import Database, connected
from ingest.clients.opencode.files import OPENCODE
from ingest.clients.opencode.records import MESSAGE, PART, Message, Part, Session, Store, Stored, Tokens
from ingest.clients.opencode.storage import Storage
from ingest.clients.rows import Place, Rows, count_tokens
from ingest.clients.shapes import Content
from ingest.redaction import excerpt
from ingest.transcripts.decoding import decode_part
from ingest.transcripts.files import READER_VERSION
from ingest.transcripts.lines import PIECE_BYTES
from ingest.transcripts.thread import MAX_NAME
from ingest.transcripts.told import MOST, told_by, without_told
from ingest.vocabulary import Arrival, EventKind, Route

_SKILL_FOLDER = re.compile(r"^Base directory for this skill: (.+)\n(?:Relative paths .*\n?)?", re.MULTILINE)
_USER_SHELL = "The following tool was executed by the user"
_PLACES_IN_A_MESSAGE = 1000
_USERS_PARTS = {"text", "compaction", "file", "subtask"}  # Each message of the user has one of these.
_DEEPEST = 8  # Subagents of subagents.

Parts = list[tuple[str, Part]]


def read_new(log: Log, bookmark: Bookmark) -> Iterator[Piece]:
    with _store_of(log) as store:
        reader = _SessionReader(store, _session(store, log.path.name))
        settled = bookmark.fingerprint if bookmark.reader_version >= READER_VERSION else ""
        told_at = msgspec.msgpack.decode(bookmark.state, type=Place).told_at if bookmark.state and settled else []
        for is_last in reader.read(settled, told_at):
            batch, state = reader.rows.take()
            mark = Bookmark(
                bookmark.path,
                batch.session.id,
                size=log.size if is_last else -1,
                modified_ns=log.modified_ns,
                fingerprint=reader.settled,
                reader_version=READER_VERSION,
                state=state,
                skipped_lines=reader.skipped,
            )
            yield Piece(batch, mark, reader.length, reader.skipped * is_last)
            reader.length = 0


def opening(log: Log) -> Opening:
    with _store_of(log) as store:
        return _root(store, _session(store, log.path.name))


@contextmanager
def _store_of(log: Log) -> Iterator[Store]:
    if log.path.parent.is_dir():
        yield Storage(log.path.parent)
    else:
        with connected(log.path.parent) as connection:
            yield Database(connection)


def _session(store: Store, id: str) -> Session:
    if not (session := store.session(id)) or not session.id:
        raise UnknownShape
    return session


def _root(store: Store, session: Session) -> Opening:
    for _ in range(_DEEPEST):
        if not session.parent:
            break
        if not (parent := store.session(session.parent)):
            return Opening(session.parent, session.directory)
        session = parent
    return Opening(session.id, session.directory, int(session.time.created))


class _SessionReader:
    def __init__(self, store: Store, session: Session) -> None:
        self._store, self._session = store, session
        self.rows = rows = Rows(Place(SessionFacts(client=OPENCODE)))
        rows.note_time(session.time.created)
        rows.begin(
            session.id, session.directory, session=_root(store, session).session_id, is_subagent=bool(session.parent)
        )
        facts = rows.state.session
        facts.title, facts.client_version = excerpt(session.title, MAX_NAME), session.version[:MAX_NAME]
        # `opencode run` has nobody to ask.
        rows.state.headless = any(
            (each.permission, each.action) == ("question", "deny") for each in session.permission or ()
        )
        if session.parent:
            rows.event("start", EventKind.AGENT_START)
        self._told: set[bytes] = set()
        self._user_shell = False
        self.settled, self.length, self.skipped = "", 0, 0

    def read(self, settled: str, told_at: list[int]) -> Iterator[bool]:
        """Yield after each piece, saying whether it is the last."""
        messages = list(self._store.messages(self._session.id))
        own = [each for each in messages if each.created >= self._session.time.created]  # A fork's copies are older.
        if len(own) < len(messages) and not self._session.parent:
            self.rows.state.session.forked_from = self._store.original(self._session, messages[0].created)[:MAX_NAME]
        start = next((index for index, each in enumerate(own) if each.id == settled), 0)
        for index in told_at:
            if index < start:
                self._note_told(index, self._parts(own[index]))
        was_complete = True
        for index, stored in enumerate(own[start:], start):
            message = decode_part(stored.data, MESSAGE) or Message()
            if message.role == "user" and was_complete:
                self.settled = stored.id
            if self.length >= PIECE_BYTES:
                yield False
            self._read_message(index, stored, message)
            was_complete = bool(message.time.completed) if message.role == "assistant" else was_complete
        yield True

    def _read_message(self, index: int, stored: Stored, message: Message) -> None:
        rows, parts = self.rows, self._parts(stored)
        rows.state.position = (index + 1) * _PLACES_IN_A_MESSAGE
        rows.note_time(stored.created)
        self._note_shape(message, [part for _, part in parts])
        if message.role == "user":
            self._read_user(stored.id, parts)
            self._note_told(index, parts)
        elif message.role == "assistant":
            self._read_reply(stored.id, message, parts)
        else:
            self.skipped += 1

    def _note_shape(self, message: Message, parts: list[Part]) -> None:
        shape = self.rows.state.shape
        if message.role == "assistant":
            shape.found(Content.REPLIES)
            if any((part.type == "tool") != bool(part.state) for part in parts):
                shape.missed(Content.CALLS)
        elif message.role != "user":
            shape.missed(Content.PROMPTS)
            shape.missed(Content.REPLIES)
        elif any(part.type in _USERS_PARTS for part in parts):
            shape.found(Content.PROMPTS)
        elif parts:
            shape.missed(Content.PROMPTS)

    def _parts(self, stored: Stored) -> Parts:
        parts = []
        for id, data in stored.parts:
            self.length += len(data or b"")
            if part := decode_part(without_told(data or b"", self._told), PART):
                parts.append((id, part))
            else:
                self.skipped += 1
        return parts

    def _note_told(self, index: int, parts: Parts) -> None:
        told_at = self.rows.state.told_at
        if len(told_at) < MOST and (told := told_by(_words(parts), self._session.directory + self._session.id)):
            self._told |= told
            told_at.append(index)

    def _read_user(self, id: str, parts: Parts) -> None:
        rows, text = self.rows, _words(parts)
        rows.state.remark_within = 0
        self._user_shell = any(part.synthetic and part.text.startswith(_USER_SHELL) for _, part in parts)
        if any(part.type == "compaction" for _, part in parts):
            rows.event(id, EventKind.COMPACTION)
        elif skill := _SKILL_FOLDER.search(text):  # Run as a command, its body stands in the user's name.
            name = PurePosixPath(skill[1].strip().replace("\\", "/")).name
            rows.typed(id, text[skill.end() :], Arrival.COMMAND, command=name)
            rows.event(id, EventKind.SKILL, name, Route.AGENT if rows.agent else Route.TYPED)
        else:
            words = _unwrapped(text)
            if rows.state.session.forked_from:  # It has no rules that would show a headless run.
                rows.state.headless = words != text
            rows.typed(id, words)

    def _read_reply(self, id: str, message: Message, parts: Parts) -> None:
        rows, used = self.rows, message.tokens or Tokens()
        calls = [(part_id, part.tool, part.state) for part_id, part in parts if part.type == "tool" and part.state]
        if self._user_shell and not (used.input or used.output):
            for part_id, _, state in calls:
                rows.event(part_id, EventKind.SHELL, text=str(state.input.get("command", "")))
            return
        text = "" if message.summary is True else _words(parts)
        if text or used.input or used.output or used.cache.read:
            reply = rows.reply(rows.key("reply", id), message.model)
            count_tokens(
                reply, fresh=used.input, output=_output_tokens(used), cached=used.cache.read, written=used.cache.write
            )
            rows.said(reply, text)
        aborted = bool(message.error and message.error.name == "MessageAbortedError")
        for part_id, tool, state in calls:
            read_call(rows, part_id, tool, state, aborted=aborted)
        if message.error:
            rows.note_time(message.time.completed)
            rows.event(id, EventKind.INTERRUPTION if aborted else EventKind.API_ERROR)


def _output_tokens(used: Tokens) -> int:
    """Reasoning was once part of the output. Releases that say so give no total, or one that shows it."""
    others = used.input + used.output + used.cache.read + used.cache.write
    return used.output + (used.reasoning if used.total is not None and used.total > others else 0)


def _words(parts: Parts) -> str:
    return "\n".join(part.text for _, part in parts if part.type == "text" and not (part.synthetic or part.ignored))


def _unwrapped(text: str) -> str:
    """`opencode run` puts a prompt with spaces in quotes."""
    quoted = re.fullmatch(r'"((?:[^"\\]|\\.)*+)"\s*', text, re.DOTALL)
    return quoted[1].replace('\\"', '"') if quoted and " " in text else text
