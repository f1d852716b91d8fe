"""Turning the records of one transcript into rows."""

from collections.abc import Sequence

import msgspec

from ingest import clock
from ingest.batch import Batch, SessionFacts, record_key
from ingest.hooks.hook import UNNOTED_OPT_OUT
from ingest.redaction import excerpt
from ingest.secrets.paths import masked_path
from ingest.transcripts import messages, replies, work
from ingest.transcripts.decoding import decode_line
from ingest.transcripts.files import Transcript
from ingest.transcripts.records import Attachment, Block, Record, text_of
from ingest.transcripts.thread import END_OF_TIME, MAX_NAME, State, Thread
from ingest.transcripts.told import told_by
from ingest.vocabulary import EventKind, Origin

# Client 1.0 wrote subagents' work into the main file, without ids.
SIDECHAIN = "sidechain"

_CONVERSATION = ("user", "assistant", "attachment", "system")


class Reader:
    def __init__(self, transcript: Transcript, saved: bytes = b"") -> None:
        self._transcript = transcript
        self._agent = transcript.agent
        origin = Origin.SUBAGENT if transcript.agent else Origin.TRANSCRIPT
        state = msgspec.msgpack.decode(saved, type=State) if saved else State(SessionFacts(origin=origin))
        self._thread = Thread(state)

    @property
    def told_at(self) -> list[int]:
        return self._thread.state.told_at

    decode = staticmethod(decode_line)

    def told_in(self, records: Sequence[Record]) -> set[bytes]:
        found = set()
        for record in records:
            if record.type == "user" and record.message and not record.is_meta:
                text = messages.message_text(record.message.content)
                found |= told_by(text, record.cwd + record.session_id) if text else set()
        return found

    def take(self) -> tuple[Batch, bytes]:
        """Hand over the rows so far, and the state to carry on from."""
        thread = self._thread
        thread.keep_last_said()
        batch, thread.batch = thread.batch, Batch(thread.state.session)
        return batch, msgspec.msgpack.encode(thread.state)

    def read(self, record: Record) -> None:
        thread = self._thread
        if record.type not in _CONVERSATION:
            self._read_bookkeeping(record)
            return
        self._note_time(record)
        thread.agent = self._agent
        if record.is_sidechain and not thread.agent:
            thread.agent = record.agent_id or SIDECHAIN
        self._note_session(record)
        if not record.uuid:
            record.uuid = f"{record_key(thread.state.session.id, thread.agent, str(thread.next_position())):x}"
        if record.type == "assistant" and record.message:
            work.read_reply(thread, record, record.message)
        elif record.type == "user" and record.message:
            self._read_user(record, record.message.content)
        elif record.attachment:
            self._read_attachment(record, record.attachment)
        elif record.subtype == "compact_boundary":
            thread.add_event(record.uuid, EventKind.COMPACTION)
        elif record.subtype == "local_command" and not thread.agent:
            messages.read_command(thread, record, text_of(record.content))

    def _read_user(self, record: Record, content: str | list[Block]) -> None:
        results = [block for block in content if block.type == "tool_result"] if isinstance(content, list) else []
        for block in results:
            work.read_result(self._thread, record, block)
        self._thread.state.user_records += 1
        if not results:
            self._thread.state.last_prompt = self._thread.state.user_records
            messages.read_user_text(self._thread, record, messages.message_text(content))

    def _read_attachment(self, record: Record, attachment: Attachment) -> None:
        thread = self._thread
        if attachment.type == "queued_command":
            messages.read_queued(thread, record, attachment)
        elif attachment.type == "skill_listing" and attachment.names:
            session = thread.state.session
            names = {name[:MAX_NAME] for name in attachment.names}
            session.offered_skills = sorted(names.union(session.offered_skills))
        elif attachment.type == "hook_system_message" and UNNOTED_OPT_OUT.encode() in bytes(attachment.content):
            thread.batch.opted_out = True
        elif attachment.hook_name.startswith("SessionStart:"):
            source = attachment.hook_name.partition(":")[2]
            if source != thread.state.last_start:  # Each of the user's hooks leaves a record.
                thread.add_event(record.uuid, EventKind.SESSION_START, source)
                thread.state.last_start = source

    def _read_bookkeeping(self, record: Record) -> None:
        state = self._thread.state
        if record.type == "queue-operation":
            self._note_time(record)
            messages.read_queue_operation(self._thread, record)
        elif record.type == "progress":
            replies.read_progress(self._thread, record)
        elif record.custom_title or (record.ai_title and not state.named_by_user):
            state.session.title = excerpt(record.custom_title or record.ai_title, MAX_NAME)
            state.named_by_user = bool(record.custom_title)

    def _note_time(self, record: Record) -> None:
        """A record without a usable time takes that of the one before it."""
        state = self._thread.state
        if record.timestamp and 0 < (at := clock.milliseconds(record.timestamp)) < END_OF_TIME:
            state.at = at
            if at > state.latest:
                state.latest = at
                state.session.opened_at = state.session.opened_at or at

    def _note_session(self, record: Record) -> None:
        session, transcript = self._thread.state.session, self._transcript
        if not session.id:
            session.id = transcript.session_id or record.session_id[:MAX_NAME] or transcript.path.stem
            if transcript.agent:
                meta = transcript.meta()
                self._thread.add_event(transcript.agent, EventKind.AGENT_START, meta.agent_type, meta.tool_use_id)
        if not session.cwd and record.cwd:
            session.cwd = masked_path(record.cwd)
            session.branch = excerpt(record.git_branch, MAX_NAME)
            session.client_version = record.version[:MAX_NAME]
        elif record.cwd != session.cwd:
            known = ("", session.cwd, *session.visited)
            if record.cwd not in known and (folder := masked_path(record.cwd)) not in known:
                session.visited.append(folder)
        home = record.forked_from.session_id if record.forked_from else record.request_session_id
        if (home := home or record.session_id) and home != session.id:
            session.forked_from = home[:MAX_NAME]
