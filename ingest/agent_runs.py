"""Finding each run of a subagent in a session, and how it truly ended."""

from collections import defaultdict
from dataclasses import dataclass, field

import msgspec

from ingest.batch import BACKGROUND, TURN_LIMIT, Run
from ingest.clients import CLIENTS, Client
from ingest.models import AgentRun
from ingest.timeline import CallData, EventData, SessionData, TurnData
from ingest.vocabulary import CLAUDE_CODE, EventKind, Outcome, RunOutcome, Tool

UNKNOWN_AGENT = "unknown"

_REPORTED = {
    "completed": RunOutcome.COMPLETED,
    "failed": RunOutcome.FAILED,
    "error": RunOutcome.FAILED,
    "killed": RunOutcome.INTERRUPTED,
    "stopped": RunOutcome.INTERRUPTED,
}


@dataclass
class _Trace:
    """What a subagent's own transcript shows."""

    turn: TurnData | None = None
    start: EventData | None = None
    calls: list[CallData] = field(default_factory=list)
    events: list[EventData] = field(default_factory=list)


def find_agent_runs(session: SessionData) -> list[AgentRun]:
    client, traces = CLIENTS.get(session.client, CLIENTS[CLAUDE_CODE]), _traces(session)
    ends = [
        event
        for turn in session.turns
        for event in turn.events
        if event.kind == EventKind.AGENT_END and event.name in _REPORTED
    ]
    delegations = [
        (turn, call, msgspec.json.decode(call.run, type=Run) if call.run else Run())
        for turn in session.turns
        for call in (*turn.calls, *turn.agent_calls)
        if call.tool == Tool.DELEGATE
    ]
    runs = []
    # Those that name their subagent go first, so that the rest choose only among what is left.
    for turn, call, run in sorted(delegations, key=lambda each: not each[2].agent):
        agent = run.agent or _started_by(call, traces)
        trace = traces.pop(agent, None)
        if trace or _did_start(call, client):
            runs.append(_delegated(turn, call, msgspec.structs.replace(run, agent=agent), trace, ends))
    for agent, trace in traces.items():
        found = _undelegated(agent, trace, ends, session.last_agent_reply.get(agent, 0))
        if found and not agent.startswith(client.own_helpers):
            runs.append(found)
    return sorted(runs, key=lambda run: run.at)


def _traces(session: SessionData) -> dict[str, _Trace]:
    traces: dict[str, _Trace] = defaultdict(_Trace)
    for turn in session.turns:
        for call in turn.agent_calls:
            traces[call.agent].calls.append(call)
        for event in turn.events:
            if event.kind == EventKind.AGENT_START:
                traces[event.agent].turn, traces[event.agent].start = turn, event
            elif event.agent:
                traces[event.agent].events.append(event)
    return dict(traces)


def _started_by(call: CallData, traces: dict[str, _Trace]) -> str:
    starts = [trace.start for trace in traces.values() if trace.start]
    linked = [start for start in starts if start.text and start.text == call.call_id]
    meanwhile = [start for start in starts if not start.text and call.at <= start.at <= (call.ended_at or start.at)]
    return next((start.agent for start in linked + meanwhile), "")


def _did_start(call: CallData, client: Client) -> bool:
    return call.outcome != Outcome.DENIED and not (call.failed and call.output.startswith(client.never_started))


def _delegated(turn: TurnData, call: CallData, run: Run, trace: _Trace | None, ends: list[EventData]) -> AgentRun:
    background = run.status == BACKGROUND
    if background:
        outcome, duration = _reported_end({run.agent, call.call_id}, call.at, ends)
    else:
        outcome = _foreground_outcome(call, run)
        duration = run.duration_ms or (call.ended_at - call.at if call.ended_at else None)
    return AgentRun(
        session_id=turn.session_id,
        turn_uuid=turn.uuid,
        at=call.at,
        agent=run.agent,
        agent_type=call.target,
        description=call.new,
        background=background,
        outcome=outcome,
        duration_ms=duration,
        calls=len(trace.calls) if trace else run.calls,
    )


def _foreground_outcome(call: CallData, run: Run) -> RunOutcome:
    if call.outcome == Outcome.OK:
        return RunOutcome.TURN_LIMIT if run.status == TURN_LIMIT else RunOutcome.COMPLETED
    if call.outcome == Outcome.PENDING:
        return RunOutcome.UNFINISHED
    return RunOutcome.FAILED if call.failed else RunOutcome.INTERRUPTED


def _reported_end(ids: set[str], started: int, ends: list[EventData]) -> tuple[RunOutcome, int | None]:
    for end in ends:
        if ids.intersection(end.text.split()):
            return _REPORTED[end.name], max(0, end.at - started)
    return RunOutcome.UNFINISHED, None


def _undelegated(agent: str, trace: _Trace, ends: list[EventData], answered: int) -> AgentRun | None:
    """A forked skill, or a subagent whose parent is lost."""
    start = trace.start
    if not start or not trace.turn or not (start.name or trace.calls):
        return None
    outcome, duration = _reported_end({agent}, start.at, ends)
    kinds = {event.kind for event in trace.events}
    if EventKind.API_ERROR in kinds:
        outcome = RunOutcome.FAILED
    elif EventKind.INTERRUPTION in kinds:
        outcome = RunOutcome.INTERRUPTED
    elif outcome == RunOutcome.UNFINISHED and answered > max((call.at for call in trace.calls), default=start.at):
        outcome, duration = RunOutcome.COMPLETED, answered - start.at  # Its last reply called no tool.
    return AgentRun(
        session_id=trace.turn.session_id,
        turn_uuid=trace.turn.uuid,
        at=start.at,
        agent=agent,
        agent_type=start.name or UNKNOWN_AGENT,
        outcome=outcome,
        duration_ms=duration,
        calls=len(trace.calls),
    )
