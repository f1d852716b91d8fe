"""Failures, grouped by their error, each with what the agent said and what it ran instead."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from detection.asking.history import History
from detection.asking.sections.section import Section, best_of
from detection.evidence.errors import error_lines, is_misuse
from ingest.analysis.checks import is_test_run, only_looks
from ingest.steps import main_step
from ingest.timeline import CallData, TurnData
from ingest.vocabulary import EXIT_LINE, Outcome, Tool

_REACH = 12  # Calls after a failure within which a success counts as its retry.
_COMMAND = 260
_AMBIENT = 5  # A line that comes with the failures of this many programs is the shell's, such as a broken profile's.
_TESTS_FAILED = re.compile(r"\b[1-9]\d* (?:failed|failing|errors?)\b|FAILED |(?i:assert)")
_DIGITS_AND_PATHS = re.compile(r"\S*/\S*|\d+")
_WORD = re.compile(r"[\w./:-]+")


@dataclass(eq=False)
class _Mishap:
    turn: TurnData
    call: CallData
    output: str
    retry: CallData | None = None
    between: list[CallData] = field(default_factory=list)

    @property
    def errors(self) -> dict[str, str]:
        return error_lines(self.output)

    @property
    def is_near_miss(self) -> bool:
        """It passed with no edit in between, so the fault was not in the code."""
        return bool(self.retry) and not self.is_result and not any(call.writes for call in self.between)

    @property
    def is_result(self) -> bool:
        """Tests ran, and some failed."""
        return is_test_run(self.call) and bool(_TESTS_FAILED.search(self.call.output))


def mishaps(history: History, room: int) -> Section:
    found = list(_mishaps(history))
    _drop_ambient_lines(found)
    groups = sorted(_grouped(found, history), key=lambda group: -_worth(group, history))
    return best_of([_entry(group, history) for group in groups if _worth(group, history) > 1], room, "rarer failure")


def _mishaps(history: History) -> Iterator[_Mishap]:
    for session in history.sessions:
        threads = defaultdict(list)
        for turn in session.turns:
            for call in (*turn.calls, *turn.agent_calls) if turn.uuid else ():
                threads[call.agent].append((turn, call))
        for thread in threads.values():
            for index, (turn, call) in enumerate(thread):
                if call.output and call.tool in (Tool.SHELL, Tool.MCP, Tool.SKILL, Tool.DELEGATE):
                    mishap = _Mishap(turn, call, history.tidy(call.output))
                    _find_retry(mishap, [later for _, later in thread[index + 1 : index + 1 + _REACH]])
                    yield mishap


def _find_retry(mishap: _Mishap, later: list[CallData]) -> None:
    for call in later:
        if call.outcome == Outcome.OK and not call.output and _is_same_job(mishap.call, call):
            mishap.retry = call
            return
        if not only_looks(call):
            mishap.between.append(call)


def _is_same_job(failed: CallData, call: CallData) -> bool:
    if call.tool != failed.tool or (only_looks(call) and not only_looks(failed)):
        return False
    if main_step(failed.steps) in {step.name for step in call.steps}:
        return True
    before, after = (set(_WORD.findall(" ".join(step.text for step in each.steps))) for each in (failed, call))
    described = bool(call.description) and call.description.startswith(failed.description or "\n")
    return described or len(before & after) > len(before | after) / 3


def _drop_ambient_lines(found: list[_Mishap]) -> None:
    programs = defaultdict(set)
    for mishap in found:
        for line in _DIGITS_AND_PATHS.sub("", mishap.output).splitlines()[:2]:
            programs[line].add(main_step(mishap.call.steps).partition(" ")[0])
    for mishap in found:
        lines = mishap.output.splitlines()
        own = [line for line in lines if len(programs[_DIGITS_AND_PATHS.sub("", line)]) < _AMBIENT]
        mishap.output = "\n".join([line for line in own if not line.startswith(EXIT_LINE)] or lines)


def _grouped(found: list[_Mishap], history: History) -> list[list[_Mishap]]:
    """Each goes under that line of its error which most sessions share."""
    sharing = defaultdict(list)
    for mishap in found:
        for line in mishap.errors:
            sharing[line].append(mishap.turn)
    spread = {line: history.count_sessions(turns) for line, turns in sharing.items()}
    groups = defaultdict(list)
    for mishap in found:
        shared = max(mishap.errors, key=spread.__getitem__, default="")
        groups[shared if spread.get(shared, 0) > 1 else main_step(mishap.call.steps)].append(mishap)
    return list(groups.values())


def _worth(group: list[_Mishap], history: History) -> float:
    """A failing test is a result. A command that could not run, or that passed once it was changed, is a lesson."""
    lessons = [each.turn for each in group if each.is_near_miss or any(map(is_misuse, each.errors))]
    worth = history.count_sessions(each.turn for each in group) + 1.5 * history.count_sessions(lessons)
    return worth / 4 if all(each.is_result or only_looks(each.call) for each in group) else worth


def _entry(group: list[_Mishap], history: History) -> str:
    sessions = history.count_sessions(each.turn for each in group)
    best = sorted(group, key=lambda each: (each.is_near_miss, bool(each.call.remark), each.call.at))
    examples = list({history.families[each.turn.session_id]: each for each in best}.values())
    examples.sort(key=best.index)
    head = f"\nIn {sessions} sessions: {history.cite((each.turn for each in group), 5)}" if sessions > 1 else "\nOnce:"
    return "\n".join([head, *(_example(each, history) for each in examples[-(3 if sessions > 3 else 2) :])])


def _example(mishap: _Mishap, history: History) -> str:
    call = mishap.call
    differs = bool(mishap.retry and mishap.retry.parameters != call.parameters)
    status = {Outcome.OK: "exit 0, but", Outcome.DENIED: "denied"}.get(Outcome(call.outcome), "failed")
    lines = [
        f"- {history.label(mishap.turn)} {_shown(call, history)}{_parameters(call, history) * differs}",
        f"  {status}: {history.line(mishap.output, 260)}",
    ]
    if call.remark:
        lines.append(f"  agent: {history.line(call.remark, 220)}")
    if retry := mishap.retry:
        done = dict.fromkeys("edits" if each.writes else _shown(each, history, 110) for each in mishap.between)
        lines += [f"  between: {'; '.join(list(done)[-3:])}"] * bool(done)
        same = (retry.name, retry.target, retry.new) == (call.name, call.target, call.new)
        shown = "the same command" if same else _shown(retry, history)
        lines.append(f"  then passed: {shown}{_parameters(retry, history) * differs}")
    return "\n".join(lines)


def _shown(call: CallData, history: History, limit: int = _COMMAND) -> str:
    text = call.target if call.tool == Tool.SHELL else f"{call.name} {call.target or call.new}"
    return history.line(text, limit)


def _parameters(call: CallData, history: History) -> str:
    return f" (with the tool's {history.line(call.parameters, 80)})" if call.parameters else ""
