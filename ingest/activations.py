"""Finding each use of a skill in a session, by whichever route."""

from collections.abc import Iterator

from ingest.models import Activation
from ingest.timeline import CallData, EventData, SessionData, TurnData
from ingest.vocabulary import EventKind, Outcome, Route, Tool


def short_name(skill: str) -> str:
    """A plugin's skill may be named with or without the plugin."""
    return skill.rpartition(":")[2]


def find_activations(session: SessionData) -> list[Activation]:
    found = []
    for turn in session.turns:
        activations = sorted(_in_turn(turn), key=lambda activation: activation.at)
        for activation in activations:
            _note_fork(activation, turn)
        for activation in activations:
            work = _work_covered(activation, activations, turn, session)
            activation.calls, activation.failed_calls = len(work), sum(call.failed for call in work)
        found += activations
    return found


def _in_turn(turn: TurnData) -> Iterator[Activation]:
    def activation(at: int, skill: str, route: str, agent: str) -> Activation:
        return Activation(session_id=turn.session_id, turn_uuid=turn.uuid, at=at, skill=skill, route=route, agent=agent)

    typed, loaded = set(), set[str]()
    for event in turn.events:
        if event.kind == EventKind.SKILL and not _only_reads(event, loaded, turn):
            loaded.add(event.name)
            yield activation(event.at, event.name, event.text, event.agent)
            if event.text == Route.TYPED:
                typed.add(short_name(event.name))
    for call in (*turn.calls, *turn.agent_calls):
        if call.tool != Tool.SKILL or call.outcome != Outcome.OK or not call.target:
            continue
        if call.agent:
            yield activation(call.at, call.target, Route.AGENT, call.agent)
        elif short_name(call.target) not in typed:  # Some clients follow a typed skill with a call for it.
            asked = turn.text.split()[:1] == [f"/{call.target}"]
            yield activation(call.at, call.target, Route.TYPED if asked else Route.MODEL, "")


def _only_reads(event: EventData, loaded: set[str], turn: TurnData) -> bool:
    """A model that loads a skill by reading its file also reads it in parts, and to edit it."""
    if event.text != Route.MODEL:
        return False
    written = (path for call in turn.calls if call.writes for path in call.files)
    return event.name in loaded or any(f"skills/{event.name}/" in path for path in written)


def _note_fork(activation: Activation, turn: TurnData) -> None:
    """A forked skill's body is the first thing in a subagent's transcript."""
    if activation.agent:
        return
    for event in turn.events:
        if event.kind == EventKind.SKILL_FOLDER and event.agent and event.name == short_name(activation.skill):
            activation.forked, activation.agent = True, event.agent
            return


def _work_covered(
    activation: Activation, activations: list[Activation], turn: TurnData, session: SessionData
) -> list[CallData]:
    """The calls that the client attributes to it, or else those up to the turn's next activation."""
    if activation.agent:
        calls = (call for each in session.turns for call in each.agent_calls)
        return [call for call in calls if call.agent == activation.agent and call.at >= activation.at]
    later = [call for call in turn.calls if call.at >= activation.at and call.tool != Tool.SKILL]
    ends = [other.at for other in activations if other.at > activation.at and not other.agent]
    if any(call.skill for call in later):
        return [call for call in later if short_name(call.skill) == short_name(activation.skill)]
    return [call for call in later if not ends or call.at < ends[0]]
