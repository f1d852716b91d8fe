"""Which way of working a turn shows. Any long turn holds every order of tools, so the evidence decides."""

from collections import Counter
from collections.abc import Callable, Sequence

from ingest.analysis.checks import is_check, is_test_file, is_test_run, only_looks, went_wrong
from ingest.steps.programs import READS, SEARCHES
from ingest.timeline import CallData, TurnData
from ingest.vocabulary import Intent, Outcome, Tool, Workflow

_PREFERRED: dict[str, Workflow] = {
    Intent.TEST: Workflow.TDD,
    Intent.DEBUG: Workflow.DEBUG,
    Intent.REFACTOR: Workflow.REFACTOR,
    Intent.IMPLEMENT: Workflow.EXPLORE,
    Intent.EXPLORE: Workflow.EXPLORE,
}

Sign = Callable[[CallData], bool]


def turn_workflow(turn: TurnData) -> str:
    calls = [call for call in turn.calls if call.outcome == Outcome.OK or (call.failed and call.tool == Tool.SHELL)]
    if not any(call.writes for call in calls):
        return ""
    if _in_order(calls, _writes_test, _test_fails, _changes_code, _test_passes):
        return Workflow.TDD
    debugs = _in_order(calls, _reads, _searches, _runs, _edits)
    saw_failure = debugs and _in_order(calls, _reads, _searches, _run_fails, _edits)
    found = {
        Workflow.EXPLORE: _in_order(calls, _searches, _reads, _creates),
        Workflow.REFACTOR: _in_order(calls, _reads, _edits, _check_passes),
        Workflow.DEBUG: debugs,
    }
    matching = [workflow for workflow, matches in found.items() if matches]
    if (preferred := _PREFERRED.get(turn.intent)) in matching:
        return preferred or ""
    return Workflow.DEBUG if saw_failure else next(iter(matching), "")


def session_workflow(turns: Sequence[TurnData], intent: str) -> str:
    """That of most turns. Intent breaks a tie, and then the amount of work."""
    counts = Counter(turn.workflow for turn in turns if turn.workflow)

    def weight(workflow: str) -> tuple[int, bool, int]:
        calls = sum(len(turn.calls) for turn in turns if turn.workflow == workflow)
        return counts[workflow], workflow == _PREFERRED.get(intent), calls

    return max(counts, key=weight, default="")


def _in_order(calls: list[CallData], *signs: Sign) -> bool:
    remaining = iter(calls)
    return all(any(map(sign, remaining)) for sign in signs)


def _reads(call: CallData) -> bool:
    return call.tool == Tool.READ or any(step.name in READS for step in call.steps[:1])


def _searches(call: CallData) -> bool:
    return call.tool == Tool.SEARCH or any(step.name in SEARCHES or step.name == "git grep" for step in call.steps)


def _edits(call: CallData) -> bool:
    return call.tool == Tool.EDIT


def _creates(call: CallData) -> bool:
    return call.tool == Tool.WRITE and "/.claude/plans/" not in call.target


def _runs(call: CallData) -> bool:
    return call.tool == Tool.SHELL and not only_looks(call)


def _run_fails(call: CallData) -> bool:
    return went_wrong(call) and _runs(call)


def _check_passes(call: CallData) -> bool:
    return is_check(call) and not went_wrong(call)


def _writes_test(call: CallData) -> bool:
    return call.writes and is_test_file(call.target)


def _changes_code(call: CallData) -> bool:
    return call.writes and not is_test_file(call.target)


def _test_fails(call: CallData) -> bool:
    return went_wrong(call) and is_test_run(call)


def _test_passes(call: CallData) -> bool:
    return is_test_run(call) and not went_wrong(call)
