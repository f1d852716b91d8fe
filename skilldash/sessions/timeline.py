"""A session's turns, as its page shows them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ingest.analysis.checks import went_wrong
from ingest.models import Activation, AgentRun, Label
from ingest.search import Term
from ingest.timeline import CallData, EventData, SessionData, TurnData
from ingest.vocabulary import EventKind, Outcome, Tool
from skilldash.sessions.highlights import Parts, highlighted, snippet

_CALLS_AT_ONCE = 250  # Later turns fetch theirs when opened, so that a long session's page stays quick.
_PREVIEWED = 3
_LONG_MESSAGE = 700
_REPLY = 180
_NOTES: dict[str, str] = {
    EventKind.INTERRUPTION: "You interrupted",
    EventKind.REWIND: "You took this message back",
    EventKind.COMPACTION: "The context was compacted",
    EventKind.API_ERROR: "The API gave an error",
    EventKind.SHELL: "You ran",
    EventKind.COMMAND: "You typed",
}


@dataclass
class Entry:
    number: int
    turn: TurnData
    text: Parts
    preview: Parts
    relabelled: bool
    calls: list[CallData]  # With those of subagents, in order.
    failures: list[CallData]
    matches: list[Parts]  # The commands that the search found.
    notes: list[tuple[str, Parts]]
    activations: list[Activation] = field(default_factory=list)
    runs: list[AgentRun] = field(default_factory=list)
    inline: bool = False

    @property
    def anchor(self) -> str:
        return f"turn-{self.turn.uuid or self.number}"

    @property
    def is_long(self) -> bool:
        return len(self.turn.text) > _LONG_MESSAGE or self.turn.text.count("\n") > 10

    @property
    def reply(self) -> str:
        """Only its end is stored, which may begin inside a word."""
        text = self.turn.reply
        return text if len(text) <= _REPLY else "…" + text[-_REPLY:].split(" ", 1)[-1]

    @property
    def failed(self) -> int:
        return sum(call.failed for call in self.failures)

    @property
    def unknown(self) -> int:
        return sum(call.outcome == Outcome.UNKNOWN for call in self.turn.calls)

    @property
    def first_failures(self) -> list[CallData]:
        return self.failures[:_PREVIEWED]


def timeline(session: SessionData, terms: Sequence[Term]) -> list[Entry]:
    uuids = [turn.uuid for turn in session.turns]
    relabelled = set(Label.objects.filter(uuid__in=uuids).values_list("uuid", flat=True))
    first = 1 if uuids and uuids[0] else 0  # Work before the first message is not a turn.
    entries = [_entry(n, turn, terms, turn.uuid in relabelled) for n, turn in enumerate(session.turns, first)]
    activations, runs = defaultdict(list), defaultdict(list)
    for activation in Activation.objects.filter(session_id=session.id).order_by("at", "id"):
        activations[activation.turn_uuid].append(activation)
    for run in AgentRun.objects.filter(session_id=session.id).order_by("at", "id"):
        runs[run.turn_uuid].append(run)
    shown = 0
    for entry in entries:
        entry.activations, entry.runs = activations.pop(entry.turn.uuid, []), runs.pop(entry.turn.uuid, [])
        shown += len(entry.calls)
        entry.inline = shown <= _CALLS_AT_ONCE
    return [each for each in entries if each.turn.uuid or each.calls or each.notes or each.runs or each.turn.reply]


def _entry(number: int, turn: TurnData, terms: Sequence[Term], relabelled: bool) -> Entry:
    calls = sorted(turn.calls + turn.agent_calls, key=lambda call: (call.at, call.position))
    commands = dict.fromkeys(call.target for call in calls if call.tool == Tool.SHELL) if terms else ()
    snippets = (snippet(command, terms) for command in commands)
    return Entry(
        number=number,
        turn=turn,
        text=highlighted(turn.text, terms),
        preview=snippet(turn.text, terms),
        relabelled=relabelled,
        calls=calls,
        failures=[call for call in turn.calls if went_wrong(call)],
        matches=[parts for parts in snippets if any(matched for _, matched in parts)][:_PREVIEWED],
        notes=[_note(event, terms) for event in turn.events if _is_noted(event, turn)],
    )


def _is_noted(event: EventData, turn: TurnData) -> bool:
    return event.kind in _NOTES and not event.agent and not (turn.command and event.name == turn.command)


def _note(event: EventData, terms: Sequence[Term]) -> tuple[str, Parts]:
    return _NOTES[event.kind], highlighted(f"/{event.name} {event.text}".strip() if event.name else event.text, terms)
