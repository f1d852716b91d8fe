"""How work ended. A call that was refused, denied or interrupted is not judged, and an unknown end is no success.

A turn fails if every call that did more than look around failed. It is partial if the last such call failed, or its
last test, build or lint, or if it was cut short. A session fails if its last turn failed and none succeeded.
"""

from collections.abc import Iterable, Sequence

from ingest.analysis.checks import is_check, only_looks, went_wrong
from ingest.timeline import CallData, TurnData
from ingest.vocabulary import ENDED, EventKind, MessageKind, Outcome, Result, Tool

_GOOD_SHARE = 0.8
_MANY_CORRECTIONS = 3  # One or two are ordinary steering: on public histories, a fifth of all sessions have them.
_COMPLAINTS = (MessageKind.CORRECTION, MessageKind.FAILURE_REPORT)
_SHELL, _UNKNOWN = Tool.SHELL, Outcome.UNKNOWN
_RAN = (*ENDED, _UNKNOWN)
_STOPPED = (Outcome.REFUSED, Outcome.DENIED, Outcome.INTERRUPTED)


def success_rate(calls: Iterable[CallData]) -> float | None:
    """Among the calls whose end is recorded. None where those are too few to stand for the rest."""
    outcomes = [call.outcome for call in calls]
    known = sum(map(outcomes.count, ENDED))
    return round(outcomes.count(Outcome.OK) / known, 3) if known > outcomes.count(_UNKNOWN) else None


def has_unknown_result(turn: TurnData) -> bool:
    return any(call.outcome == _UNKNOWN for call in turn.calls)


def turn_outcome(turn: TurnData) -> str:
    """A failure that was mended along the way leaves a success; what counts is where the turn stopped.

    Empty if it ran nothing, or if the history does not say how the calls that decide it ended.
    """
    ran = [call for call in turn.calls if call.outcome in _RAN]
    if not ran:
        return ""
    if not any(call.output or call.outcome != Outcome.OK for call in ran):
        return Result.PARTIAL if _cut_short(turn) else Result.SUCCESS
    work = [call for call in ran if not only_looks(call)]
    if all(map(went_wrong, work)) and _tried(ran):
        return Result.FAILURE
    deciding = work[-1:] + [call for call in work if call.tool == _SHELL and is_check(call)][-1:]
    if any(map(went_wrong, deciding)) or _cut_short(turn):
        return Result.PARTIAL
    return "" if any(call.outcome == _UNKNOWN for call in deciding or ran[-1:]) else Result.SUCCESS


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
    """Of a session or a phase: by its last turn, the share of its calls that succeeded, and what the user said.

    Empty where it depends on whether the calls of unknown result went well.
    """
    at_best = _overall(turns, unknown=Result.SUCCESS)
    if at_best == Result.SUCCESS and any(map(has_unknown_result, turns)):
        return at_best if _overall(turns, unknown=Result.PARTIAL) == at_best else ""
    return at_best


def _overall(turns: Sequence[TurnData], *, unknown: Result) -> str:
    outcomes = [turn.outcome or unknown for turn in turns if turn.outcome or has_unknown_result(turn)]
    if not outcomes:
        return ""
    ends = [call.outcome for turn in turns for call in turn.calls if call.outcome in _RAN]
    good = ends.count(Outcome.OK) + ends.count(_UNKNOWN) * (unknown == Result.SUCCESS)
    if set(outcomes) == {Result.SUCCESS} or (outcomes[-1] == Result.SUCCESS and good > _GOOD_SHARE * len(ends)):
        return Result.PARTIAL if _displeased(turns) else Result.SUCCESS
    return Result.FAILURE if outcomes[-1] == Result.FAILURE and Result.SUCCESS not in outcomes else Result.PARTIAL


def _displeased(turns: Sequence[TurnData]) -> bool:
    """The user kept correcting the agent, or ended on a complaint that got no answer."""
    last = turns[-1]
    unanswered = last.kind in _COMPLAINTS and not (last.calls or last.replies)
    return unanswered or sum(turn.kind == MessageKind.CORRECTION for turn in turns) >= _MANY_CORRECTIONS
