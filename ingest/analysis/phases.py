"""The phases of a project that is run with GSD."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from ingest.analysis.outcomes import overall_outcome
from ingest.redaction import excerpt
from ingest.timeline import TurnData
from ingest.vocabulary import EventKind, Outcome

_STATE_FILE = ".planning/STATE.md"
_STATE_LINE = re.compile(r"Phase\W{1,4}(\d+(?:\.\d+)?) of \d+(?: \(([^)\n]*)\))?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?!\S)")
_READ_AT_MOST = 64_000


class Phase(TypedDict):
    phase: str
    name: str
    commands: list[str]
    files: list[str]
    outcome: str


def stated_phase(project: str, ended_at: int, *, newest: bool) -> tuple[str, str]:
    """The number and name in the state file. It tells of now, so not of a session from before its last change."""
    state = Path(project, _STATE_FILE)
    try:
        if not uses_gsd(project) or not state.is_file() or not (newest or state.stat().st_mtime * 1000 <= ended_at):
            return "", ""
        with state.open(encoding="utf-8-sig", errors="replace") as file:
            line = _STATE_LINE.search(file.read(_READ_AT_MOST))
    except OSError:
        return "", ""
    return (_plain(line[1]), excerpt(line[2] or "", 100)) if line else ("", "")


def uses_gsd(project: str) -> bool:
    try:
        return bool(project) and Path(project, ".claude", "commands", "gsd").is_dir()
    except (OSError, ValueError):
        return False


def mark_phases(turns: Sequence[TurnData], stated: tuple[str, str]) -> list[Phase]:
    """Set each turn's phase. It holds until a command names another, or the agent moves the state file on."""
    names = dict([stated])
    commanded = [_commanded(turn) for turn in turns]
    current = "" if any(commanded) else stated[0]
    for turn, number in zip(turns, commanded, strict=True):
        turn.phase = current = number or current
        for call in turn.calls:
            if call.target.endswith(_STATE_FILE) and call.writes and (line := _STATE_LINE.search(call.new)):
                current = _plain(line[1])
                names[current] = line[2] or ""
                turn.phase = turn.phase or current
    numbers = dict.fromkeys(turn.phase for turn in turns if turn.phase)
    return [_phase(number, names.get(number, ""), [t for t in turns if t.phase == number]) for number in numbers]


def _commands(turn: TurnData) -> list[tuple[str, str]]:
    typed = [(event.name, event.text) for event in turn.events if event.kind == EventKind.COMMAND]
    name, _, arguments = turn.text[1:200].partition(" ") if turn.text.startswith("/") else ("", "", "")
    commands = [(turn.command, turn.text), (name, arguments), *typed]
    return [command for command in commands if command[0].startswith(("gsd:", "gsd-"))]


def _commanded(turn: TurnData) -> str:
    for name, arguments in _commands(turn):
        if ("phase" in name or "verify" in name) and (number := _NUMBER.match(arguments)):
            return _plain(number[0])
    return ""


def _plain(number: str) -> str:
    return re.sub(r"^0+(?=\d)", "", number)


def _phase(number: str, name: str, turns: list[TurnData]) -> Phase:
    calls = [call for turn in turns for call in (*turn.calls, *turn.agent_calls)]  # GSD delegates most of its work.
    return Phase(
        phase=number,
        name=name,
        commands=list(dict.fromkeys(f"/{command}" for turn in turns for command, _ in _commands(turn))),
        files=list(
            dict.fromkeys(path for call in calls if call.writes and call.outcome == Outcome.OK for path in call.files)
        ),
        outcome=overall_outcome(turns),
    )
