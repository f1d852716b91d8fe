"""A session as plain data: what analysis, detection and the pages work on.

Fields mean what they do on the models of the same name.
"""

from dataclasses import dataclass, field
from typing import Any

from ingest.pasting import typed_text
from ingest.steps import Step
from ingest.vocabulary import CLAUDE_CODE, TYPED, Arrival, EventKind, MessageKind, Outcome, Tool

# Looking up an enum's member costs more than the comparison, and these run for every call.
_WRITING, _FAILED = (Tool.EDIT, Tool.WRITE), Outcome.FAILED


@dataclass(slots=True)
class CallData:
    key: int
    at: int
    position: int
    agent: str
    name: str
    tool: str
    target: str  # Paths inside the project are relative to it, with forward slashes.
    steps: tuple[Step, ...]  # One for most tools; any number for a shell command.
    old: str = ""
    new: str = ""
    skill: str = ""
    call_id: str = ""
    outcome: str = Outcome.OK
    ended_at: int = 0
    output: str = ""
    run: str = ""
    description: str = ""
    parameters: str = ""
    prose: str = ""
    remark: str = ""  # What the agent said after it went wrong.
    others: tuple[str, ...] = ()  # The further files of a patch.

    @property
    def failed(self) -> bool:
        return self.outcome == _FAILED

    @property
    def writes(self) -> bool:
        return self.tool in _WRITING

    @property
    def files(self) -> tuple[str, ...]:
        return (self.target, *self.others)


@dataclass(slots=True)
class EventData:
    at: int
    position: int
    agent: str
    kind: str
    name: str = ""
    text: str = ""


@dataclass(slots=True)
class TurnData:
    uuid: str  # Empty for the work before a session's first message.
    session_id: str
    at: int
    position: int
    arrival: str
    text: str
    command: str = ""
    automated: bool = False
    kind: str = MessageKind.OTHER
    intent: str = ""
    workflow: str = ""
    outcome: str = ""
    phase: str = ""
    before: str = ""
    after: str = ""
    active_skills: list[str] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)  # Activated during this turn.
    calls: list[CallData] = field(default_factory=list)  # The main thread's.
    agent_calls: list[CallData] = field(default_factory=list)
    events: list[EventData] = field(default_factory=list)
    reply: str = ""  # The end of the last thing that the agent said.
    replies: int = 0
    pasted: list[list[int]] = field(default_factory=list)
    _own_words: str | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def typed(self) -> bool:
        """Whether the text is the user's words and not the client's."""
        return self.arrival in TYPED

    @property
    def own_words(self) -> str:
        """The text without what was pasted into it. Empty if no person typed it."""
        if self._own_words is None:  # Mining asks again for each rule.
            self._own_words = typed_text(self.text, self.pasted) if self.typed and not self.automated else ""
        return self._own_words

    @property
    def is_prompt(self) -> bool:
        return self.arrival in (Arrival.PROMPT, Arrival.QUEUED)

    @property
    def was_interrupted(self) -> bool:
        return any(event.kind == EventKind.INTERRUPTION and not event.agent for event in self.events)


@dataclass(slots=True)
class SessionData:
    id: str
    project_id: int
    project_path: str
    family: str  # Count distinct families, not sessions, towards any threshold.
    cwd: str = ""
    branch: str = ""
    origin: str = ""
    forked_from: str = ""
    started_at: int = 0
    ended_at: int = 0
    headless: bool = False
    tier: str = ""
    intent: str = ""
    workflow: str = ""
    outcome: str = ""
    summary: dict[str, Any] = field(default_factory=dict)
    offered_skills: list[str] = field(default_factory=list)
    turns: list[TurnData] = field(default_factory=list)
    last_agent_reply: dict[str, int] = field(default_factory=dict)  # Its time, for each subagent.
    client: str = CLAUDE_CODE

    @property
    def calls(self) -> list[CallData]:
        return [call for turn in self.turns for call in turn.calls]

    @property
    def is_fork(self) -> bool:
        return bool(self.forked_from) or self.family != self.id
