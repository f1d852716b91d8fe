"""The user's messages in order, each with what led to it and what the agent then did."""

from typing import NamedTuple

from detection.asking.history import CUT, History
from detection.asking.sections.section import Section
from detection.asking.tokens import count_tokens
from detection.usefulness import counted
from ingest import clock
from ingest.analysis.checks import went_wrong
from ingest.clients import client_name
from ingest.pasting import Passage, passages
from ingest.steps.programs import is_look
from ingest.text.cues import phrase_cues
from ingest.timeline import SessionData, TurnData
from ingest.vocabulary import Arrival, EventKind, MessageKind, Outcome, Tool


class Detail(NamedTuple):
    telling: int  # Characters of a message that corrects or instructs,
    plain: int  # of any other,
    context: int  # and of what was pasted, or what the agent had said.
    steps: int


# Tried in order. The user's words give way last.
_DETAILS = (
    Detail(3000, 2000, 500, 16),
    Detail(1500, 900, 240, 14),
    Detail(1200, 600, 180, 10),
    Detail(900, 450, 140, 8),
    Detail(700, 360, 120, 6),
    Detail(600, 300, 100, 5),
    Detail(500, 240, 80, 4),
    Detail(450, 200, 70, 3),
    Detail(400, 160, 60, 2),
    Detail(360, 130, 50, 0),
)
_INSTRUCTING = {"standing", "restated", "challenge"}
_PASSAGES = 7
_SHORT = 25  # Characters of a bare "yes" or "go on".


class _Message(NamedTuple):
    turn: TurnData
    before: TurnData | None
    telling: bool
    same_as: TurnData | None


def conversation(history: History, room: int) -> Section:
    messages = _messages(history)
    for detail in _DETAILS:
        entries = {each.turn.uuid: _entry(each, detail, history) for each in messages}
        if count_tokens(text := _joined(entries, history)) <= room:
            return Section(text, "the middle of long messages, and most of what was pasted" * (CUT in text))
    kept = _chosen(messages, entries, history, room)
    missing = counted(len(entries) - len(kept), "older or routine message")
    return Section(_joined(kept, history), f"{missing}, the middle of long ones, and most of what was pasted")


def _messages(history: History) -> list[_Message]:
    messages, first = [], dict[str, TurnData]()
    for session in history.sessions:
        for before, turn in zip([None, *session.turns], session.turns, strict=False):
            if turn.uuid and not turn.automated:
                earlier = first.setdefault(turn.text, turn)
                repeated = earlier is not turn and len(turn.text) > _DETAILS[-1].plain
                messages.append(_Message(turn, before, _is_telling(turn, before), earlier if repeated else None))
    return messages


def _is_telling(turn: TurnData, before: TurnData | None) -> bool:
    if turn.kind in (MessageKind.CORRECTION, MessageKind.TEACHING) or turn.arrival == Arrival.REFUSAL:
        return True
    return bool((before and _stops(before)) or _INSTRUCTING.intersection(phrase_cues(turn.own_words[:1000])))


def _chosen(messages: list[_Message], entries: dict[str, str], history: History, room: int) -> dict[str, str]:
    """Corrections and instructions first, then the latest, and bare assent last."""
    headings = {session.id: count_tokens(_heading(999, session, history)) + 1 for session in history.sessions}
    kept = {}
    for each in sorted(messages, key=lambda each: (not each.telling, len(each.turn.text) < _SHORT, -each.turn.at)):
        entry = _entry(each._replace(same_as=None), _DETAILS[-1], history) if each.same_as else entries[each.turn.uuid]
        if (size := count_tokens(entry) + 1 + headings.get(each.turn.session_id, 0)) <= room:
            kept[each.turn.uuid] = entry
            headings.pop(each.turn.session_id, None)
            room -= size
    return kept


def _joined(entries: dict[str, str], history: History) -> str:
    lines = []
    numbers: dict[str, int] = {}
    for session in history.sessions:
        if shown := [entries[turn.uuid] for turn in session.turns if turn.uuid in entries]:
            number = numbers.setdefault(history.families[session.id], len(numbers) + 1)
            lines += [_heading(number, session, history), *shown]
    return "\n".join(lines)


def _heading(number: int, session: SessionData, history: History) -> str:
    branch = f", on {history.line(session.branch, 40)}" if session.branch else ""
    agent = f", with {client_name(session.client)}" if history.other_agents else ""
    return f"\nSession {number}, {clock.local_date(session.started_at)}{branch}{agent}"


def _entry(message: _Message, detail: Detail, history: History) -> str:
    turn, before = message.turn, message.before
    lines = [f"{history.label(turn)} {_said(message, detail, history)}"]
    if message.telling and before and before.reply and turn.arrival == Arrival.PROMPT and not _stops(before):
        lines.insert(0, f"  agent: …{history.line(before.reply[-detail.context :], detail.context * 2)}")
    if did := [*_work(turn, detail.steps), *_stops(turn)]:
        lines.append("  > " + "; ".join(history.line(each, 2 * detail.context + 20) for each in did))
    return "\n".join(lines)


def _said(message: _Message, detail: Detail, history: History) -> str:
    turn = message.turn
    command = f"/{history.line(turn.command, 60)} " if turn.command else ""
    if not turn.typed:
        return f"(an approved plan: {history.line(turn.text, detail.context)})"
    if message.same_as:
        return f"{command}(the same as {history.label(message.same_as)})"
    said = _words(turn, detail.telling if message.telling else detail.plain, detail.context, history)
    return f"{'(refusing) ' * (turn.arrival == Arrival.REFUSAL)}{command}{said}".strip()


def _words(turn: TurnData, typed_room: int, pasted_room: int, history: History) -> str:
    """Each passage is cut by itself, so that no cut takes the marks off a pasted one."""
    parts = [each for each in passages(turn.text, turn.pasted) if each.text.strip()]
    if len(parts) > _PASSAGES:
        parts = [*parts[: _PASSAGES - 2], Passage(CUT, False), *parts[-2:]]
    typed, shown = sum(len(each.text) for each in parts if not each.pasted), []
    for each in parts:
        text = each.text.replace("⟦", "[").replace("⟧", "]")
        room = max(typed_room * len(text) // max(typed, 1), 2 * _SHORT)
        shown.append(f"⟦{history.line(text, pasted_room)}⟧" if each.pasted else history.line(text, room))
    return " ".join(shown)


def _work(turn: TurnData, most: int) -> list[str]:
    """Skills and agents are always named, since chains of them are jobs."""
    steps = [f"skill {name}" for name in turn.skills if name != turn.command]
    shell: list[str] = []
    for call in turn.calls:
        if call.tool == Tool.DELEGATE:
            steps.append(f"agent {call.target}")
        elif call.writes:
            shell.append("edit")
        elif call.tool in (Tool.SHELL, Tool.MCP) and call.outcome != Outcome.REFUSED:
            names = [step.name for step in call.steps if not is_look(step.name)]
            shell += [*names[:-1], *(name + " ✗" * went_wrong(call) for name in names[-1:])]
    distinct = list(dict.fromkeys(shell))
    return [*list(dict.fromkeys(steps))[:8], *distinct[:most], *["…"] * (0 < most < len(distinct))]


def _stops(turn: TurnData) -> list[str]:
    refused = [f"REFUSED {call.target or call.name}" for call in turn.calls if call.outcome == Outcome.REFUSED]
    ran = [f"the user ran: {event.text}" for event in turn.events if event.kind == EventKind.SHELL]
    return [*(refused[-1:] or ["INTERRUPTED"] * turn.was_interrupted), *ran[:2]]
