"""Which way of working a turn shows. Any long turn holds every order of tools, so the evidence decides."""

from collections import Counter
from collections.abc import Sequence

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

# A turn is spelt as a string with these letters, one or more for each call.
_READ, _SEARCH, _EDIT, _CREATE = "r", "s", "e", "w"
_TEST_CHANGED, _CODE_CHANGED = "t", "c"
_RUN, _RUN_FAILS, _CHECK_PASSES, _TEST_FAILS, _TEST_PASSES = "x", "f", "p", "F", "P"
_LETTERS: dict[str, str] = {Tool.READ: _READ, Tool.SEARCH: _SEARCH, Tool.EDIT: _EDIT, Tool.WRITE: _CREATE}
_STEP_LETTERS = dict.fromkeys(READS, _READ) | dict.fromkeys([*SEARCHES, "git grep"], _SEARCH)
_SHELL, _OK = Tool.SHELL, Outcome.OK


def turn_workflow(turn: TurnData) -> str:
    if not any(call.writes for call in turn.calls):
        return ""
    work = "".join([_shell_letters(call) if call.tool == _SHELL else _file_letters(call) for call in turn.calls])
    if _in_order(work, _TEST_CHANGED, _TEST_FAILS, _CODE_CHANGED, _TEST_PASSES):
        return Workflow.TDD
    found = {
        Workflow.EXPLORE: _in_order(work, _SEARCH, _READ, _CREATE),
        Workflow.REFACTOR: _in_order(work, _READ, _EDIT, _CHECK_PASSES),
        Workflow.DEBUG: _in_order(work, _READ, _SEARCH, _RUN, _EDIT),
    }
    preferred = _PREFERRED.get(turn.intent)
    if preferred and found.get(preferred):
        return preferred
    if _in_order(work, _READ, _SEARCH, _RUN_FAILS, _EDIT):
        return Workflow.DEBUG
    return next((workflow for workflow, shown in found.items() if shown), "")


def session_workflow(turns: Sequence[TurnData], intent: str) -> str:
    """That of most turns. Intent breaks a tie, and then the amount of work."""
    counts = Counter(turn.workflow for turn in turns if turn.workflow)

    def weight(workflow: str) -> tuple[int, bool, int]:
        calls = sum(len(turn.calls) for turn in turns if turn.workflow == workflow)
        return counts[workflow], workflow == _PREFERRED.get(intent), calls

    return max(counts, key=weight, default="")


def _in_order(work: str, *letters: str) -> bool:
    remaining = iter(work)
    return all(letter in remaining for letter in letters)


def _file_letters(call: CallData) -> str:
    letter = _LETTERS.get(call.tool, "") if call.outcome == _OK else ""
    if letter not in (_EDIT, _CREATE):
        return letter
    if "/.claude/plans/" in call.target:
        return ""
    return letter + (_TEST_CHANGED if is_test_file(call.target) else _CODE_CHANGED)


def _shell_letters(call: CallData) -> str:
    if call.outcome != _OK and not call.failed:
        return ""
    if only_looks(call):
        return "".join([_STEP_LETTERS.get(step.name, "") for step in call.steps])
    if went_wrong(call):
        return _RUN + _RUN_FAILS + _TEST_FAILS * is_test_run(call)
    return _RUN + _CHECK_PASSES + _TEST_PASSES * is_test_run(call) if is_check(call) else _RUN
