"""The place reached in a transcript, and the rows that its records have produced so far."""

import msgspec

from ingest.batch import Batch, EventRow, ReplyRow, SessionFacts, TurnRow, record_key
from ingest.excerpts import opening_sentences
from ingest.redaction import closing_excerpt, excerpt
from ingest.transcripts.long_messages import stored_message
from ingest.transcripts.tool_results import OpenCall
from ingest.vocabulary import Arrival, EventKind

# Long enough for a pasted review or a scripted prompt.
MAX_MESSAGE = 4000
MAX_NAME = 200
REMARK_WITHIN = 3  # The agent often looks at a file or two before it says what went wrong.
END_OF_TIME = 200_000_000_000_000  # Short of the year 9999, so that every zone has a date for it.
_EVENT_TEXT = 300
_REPLY_TEXT = 300


class TypedCommand(msgspec.Struct):
    uuid: str
    at: int
    name: str
    arguments: str
    bare: bool  # Written without the client's wrapper.


class OpenReply(msgspec.Struct, array_like=True, gc=False):
    """The latest line of a reply that further lines may add to."""

    key: int
    request: str
    prompt_tokens: int
    output_tokens: int
    ended: bool
    user_records: int


class State(msgspec.Struct, omit_defaults=True):
    """Stored with the file's offset, so that reading in parts gives what reading at once gives."""

    session: SessionFacts
    position: int = 0
    at: int = 0
    latest: int = 0
    named_by_user: bool = False
    open_calls: dict[str, OpenCall] = {}
    prompt_parents: list[str] = []
    last_comment: int = 0
    last_start: str = ""
    after_caveat: bool = False
    told_at: list[int] = []  # Where the lines are that told a secret, which is itself never stored.
    unexpanded: TypedCommand | None = None  # It may yet prove to be a skill.
    queue: list[tuple[str, str]] = []  # Waiting messages, as (id, words),
    taken: list[tuple[str, str]] = []  # and those since taken into the running turn,
    taken_at: int = 0  # and when.
    remark_within: int = 0  # Calls for which the agent's next words still count as being about a failure.
    open_replies: dict[str, OpenReply] = {}  # By the client's id.
    user_records: int = 0  # How many there have been,
    last_prompt: int = 0  # and which was the last that held no tool's result.


class Thread:
    def __init__(self, state: State) -> None:
        self.state = state
        self.batch = Batch(state.session)
        self.agent = ""  # Of the record being read.
        self.last_said: tuple[ReplyRow, str] | None = None

    def said(self, reply: ReplyRow, text: str) -> None:
        if not text.strip():
            return
        if self.state.remark_within:
            reply.remark, self.state.remark_within = opening_sentences(text), 0
        if not self.agent:
            self.last_said = (reply, text)

    def keep_last_said(self) -> None:
        """Of all that the agent says in a turn, only the end is kept: it is what the user answers."""
        if self.last_said:
            reply, text = self.last_said
            reply.text, self.last_said = closing_excerpt(text, _REPLY_TEXT), None

    def next_position(self) -> int:
        self.state.position += 1
        return self.state.position

    def add_turn(self, uuid: str, arrival: Arrival, text: str, *, command: str = "", automated: bool = False) -> None:
        self.keep_last_said()
        # A message typed mid-turn bears the time of typing, but steers only the calls after its delivery.
        at = self.state.latest if arrival == Arrival.QUEUED else self.state.at
        (words, spans), name = stored_message(text, MAX_MESSAGE), excerpt(command, MAX_NAME)
        key, pasted = record_key("turn", uuid), msgspec.json.encode(spans).decode()
        row = TurnRow(key, at, self.next_position(), "", uuid, arrival, words, name, automated, pasted)
        self.batch.turns.append(row)
        self.state.remark_within = 0

    def add_event(self, uuid: str, kind: EventKind, name: str = "", text: str = "") -> None:
        name, text = excerpt(name, MAX_NAME), excerpt(text, _EVENT_TEXT)
        key = record_key(kind, uuid, name)
        self.batch.events.append(EventRow(key, self.state.at, self.next_position(), self.agent, kind, name, text))
