"""How work ended. A call that was refused, denied or interrupted, or whose end is unknown, is not judged."""

from collections.abc import Iterable, Sequence

from ingest.analysis.checks import is_check, only_looks, went_wrong
from ingest.timeline import CallData, TurnData
from ingest.vocabulary import ENDED, EventKind, MessageKind, Outcome, Result, Tool

_GOOD_SHARE = 0.8
_MANY_CORRECTIONS = 3  # One or two are ordinary steering: on public histories, a fifth of all sessions have them.
_COMPLAINTS = (MessageKind.CORRECTION, MessageKind.FAILURE_REPORT)
_SHELL = Tool.SHELL
_STOPPED = (Outcome.REFUSED, Outcome.DENIED, Outcome.INTERRUPTED)


def success_rate(calls: Iterable[CallData]) -> float | None:
    judged = [call.outcome for call in calls if call.outcome in ENDED]
    return round(judged.count(Outcome.OK) / len(judged), 3) if judged else None


def turn_outcome(turn: TurnData) -> str:
    """A failure that was mended along the way leaves a success; what counts is where the turn stopped."""
    judged = [call for call in turn.calls if call.outcome in ENDED]
    if not judged:
        return ""
    if not any(call.output or call.failed for call in judged):
        return Result.PARTIAL if _cut_short(turn) else Result.SUCCESS
    if all(went_wrong(call) for call in judged if not only_looks(call)) and _tried(judged):
        return Result.FAILURE
    last_work = next((call for call in reversed(judged) if not only_looks(call)), None)
    last_check = next((call for call in reversed(judged) if call.tool == _SHELL and is_check(call)), None)
    ends_badly = any(went_wrong(call) for call in (last_work, last_check) if call)
    return Result.PARTIAL if ends_badly or _cut_short(turn) else Result.SUCCESS


def _tried(calls: list[CallData]) -> bool:
    """A turn that only looks around fails only if every look does."""
    return all(call.failed for call in calls) or not all(map(only_looks, calls))


def _cut_short(turn: TurnData) -> bool:
    last = turn.calls[-1]
    if last.tool == Tool.PLAN:  # Refusing a plan is also how the client starts afresh with it.
        return False
    return last.outcome in _STOPPED or any(
        event.kind in (EventKind.INTERRUPTION, EventKind.API_ERROR) and not event.agent and event.at >= last.at
        for event in turn.events
    )


def overall_outcome(turns: Sequence[TurnData]) -> str:
    """Of a session or a phase: by its last turn, the share of its calls that succeeded, and what the user said."""
    outcomes = [turn.outcome for turn in turns if turn.outcome]
    if not outcomes:
        return ""
    share = success_rate(call for turn in turns for call in turn.calls) or 0
    if set(outcomes) == {Result.SUCCESS} or (outcomes[-1] == Result.SUCCESS and share > _GOOD_SHARE):
        return Result.PARTIAL if _displeased(turns) else Result.SUCCESS
    return Result.FAILURE if outcomes[-1] == Result.FAILURE and Result.SUCCESS not in outcomes else Result.PARTIAL


def _displeased(turns: Sequence[TurnData]) -> bool:
    """The user kept correcting the agent, or ended on a complaint that got no answer."""
    last = turns[-1]
    unanswered = last.kind in _COMPLAINTS and not (last.calls or last.replies)
    return unanswered or sum(turn.kind == MessageKind.CORRECTION for turn in turns) >= _MANY_CORRECTIONS
