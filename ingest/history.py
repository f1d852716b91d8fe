"""Loading stored sessions as plain data."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from operator import itemgetter
from sys import intern
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

from ingest.clock import MINUTE
from ingest.models import Activation, Call, Event, Reply, Session, Turn
from ingest.repositories import checkout_root, slashed
from ingest.steps import decode_steps, tool_step
from ingest.timeline import CallData, EventData, SessionData, TurnData
from ingest.vocabulary import Arrival, EventKind, Tool

_CHUNK = 100
_PAUSE_MS = MINUTE  # Where a source has no messages, a longer gap starts a turn.
_SHELL, _FILE_TOOLS = Tool.SHELL, (Tool.READ, Tool.EDIT, Tool.WRITE)

_SESSION = (
    "id project_id project__path family cwd branch origin forked_from started_at ended_at headless tier intent "
    "workflow outcome summary offered_skills client"
)
_TURN = (
    "uuid session_id at position arrival text command automated kind intent workflow outcome phase before after "
    "active_skills pasted"
)
_CALL = (
    "key at position agent name tool target steps old new skill call_id outcome ended_at output run description "
    "parameters prose"
)
_EVENT = "at position agent kind name text"

Rows = dict[str, list[Any]]


def load_sessions(sessions: QuerySet[Session]) -> list[SessionData]:
    return list(stream_sessions(sessions))


def stream_sessions(sessions: QuerySet[Session]) -> Iterator[SessionData]:
    """Oldest first, holding only a hundred sessions at a time."""
    ids = iter(list(sessions.order_by("started_at", "id").values_list("id", flat=True)))
    while chunk := list(islice(ids, _CHUNK)):
        yield from _load(chunk)


def _load(ids: list[str]) -> list[SessionData]:
    chosen = Session.objects.filter(id__in=ids).order_by("started_at", "id")
    sessions = [_session(row) for row in chosen.values_list(*_SESSION.split())]
    turns, calls, events = _rows(Turn, _TURN, ids), _rows(Call, _CALL, ids), _rows(Event, _EVENT, ids)
    replies = _rows(Reply, "at position agent text remark", ids)
    for session in sessions:
        roots = (checkout_root(session.cwd, session.project_path) + "/", slashed(session.project_path) + "/")
        own_calls = [_call(row, roots) for row in calls[session.id]]
        session.turns = [_turn(row) for row in turns[session.id]]
        session.turns = session.turns or _turns_by_pauses(session.id, own_calls)
        _fill_turns(session, own_calls, [EventData(*row) for row in events[session.id]], replies[session.id])
    _add_skills(sessions)
    return sessions


def _rows(model: type[Model], columns: str, ids: list[str]) -> Rows:
    """Each session's rows, ordered by `at` and the `position` that follows it among the columns."""
    names = ", ".join(f'"{name}"' for name in columns.split())
    marks = ", ".join(["%s"] * len(ids))
    grouped: Rows = defaultdict(list)
    with connection.cursor() as cursor:
        sql = f"SELECT session_id, {names} FROM {model._meta.db_table} WHERE session_id IN ({marks})"
        for row in cursor.execute(sql, ids).fetchall():
            grouped[row[0]].append(row[1:])
    first = columns.split().index("at")
    for rows in grouped.values():
        rows.sort(key=itemgetter(first, first + 1))
    return grouped


def _session(row: Any) -> SessionData:
    session = SessionData(*row[:-1])
    session.client, session.offered_skills = row[-1], list(map(intern, session.offered_skills))
    return session


def _turn(row: Any) -> TurnData:
    turn = TurnData(*row[:-1])
    turn.automated, turn.active_skills, turn.pasted = bool(turn.automated), json.loads(row[-2]), json.loads(row[-1])
    return turn


def _call(row: Any, roots: tuple[str, str]) -> CallData:
    call = CallData(*row)
    # These repeat, and a large project has 100,000 calls in memory at once.
    call.name, call.tool = intern(call.name), intern(call.tool)
    call.outcome, call.agent = intern(call.outcome), intern(call.agent)
    if call.tool == _SHELL:
        call.target, call.steps = intern(call.target), decode_steps(row[7])
        return call
    if call.tool in _FILE_TOOLS:
        call.target = intern(_relative(call.target, roots))
        call.others = tuple(_relative(step.text, roots) for step in decode_steps(row[7])) if row[7] else ()
    call.steps = (tool_step(call.tool, call.name, call.target),)
    return call


def _relative(path: str, roots: tuple[str, str]) -> str:
    path = slashed(path)
    return path.removeprefix(roots[0] if path.startswith(roots[0]) else roots[1])


def _turns_by_pauses(session: str, calls: list[CallData]) -> list[TurnData]:
    return [
        TurnData("", session, call.at, call.position, Arrival.NONE, "")
        for previous, call in pairwise(call for call in calls if not call.agent)
        if call.at - max(previous.at, previous.ended_at) > _PAUSE_MS
    ]


def _fill_turns(session: SessionData, calls: list[CallData], events: list[EventData], replies: list[Any]) -> None:
    starts = [(turn.at, turn.position) for turn in session.turns]
    opening = TurnData("", session.id, session.started_at, 0, Arrival.NONE, "")
    turns = [opening, *session.turns]
    for call in calls:
        turn = turns[bisect_right(starts, (call.at, call.position))]
        (turn.agent_calls if call.agent else turn.calls).append(call)
    for event in events:
        typed = event.kind == EventKind.COMMAND  # It is stored just before the turn that it starts.
        turns[bisect_right(starts, (event.at, event.position + typed))].events.append(event)
    _add_remarks(calls, replies)
    for at, position, agent, text, _ in replies:
        if agent:
            session.last_agent_reply[agent] = at
        else:
            turn = turns[bisect_right(starts, (at, position))]
            turn.reply = text or turn.reply
            turn.replies += 1
    if opening.calls or opening.agent_calls or opening.events or opening.replies:
        session.turns = turns


def _add_remarks(calls: list[CallData], replies: list[Any]) -> None:
    """Each goes to the last call before it in its thread that has error lines."""
    wrong = [call for call in calls if call.output and call.tool != Tool.QUESTION]
    for at, position, agent, _, remark in replies:
        if remark:
            before = wrong[: bisect_right(wrong, (at, position), key=lambda call: (call.at, call.position))]
            if call := next((call for call in reversed(before) if call.agent == agent), None):
                call.remark = remark


def _add_skills(sessions: list[SessionData]) -> None:
    turns = {(session.id, turn.uuid): turn for session in sessions for turn in session.turns}
    used = Activation.objects.filter(session_id__in=[session.id for session in sessions]).order_by("at", "id")
    for session, uuid, skill in used.values_list("session_id", "turn_uuid", "skill"):
        if (turn := turns.get((session, uuid))) and skill not in turn.skills:
            turn.skills.append(skill)
