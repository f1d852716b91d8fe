"""How the commands that skills name fared in a session, and what was run in place of those that failed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ingest.steps import Step
from ingest.steps.programs import is_look
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import EXIT_LINE, Outcome, Tool

Named = Mapping[str, Sequence[tuple[str, str]]]  # For each program: a file's path, and a command that it names.

_GONE = re.compile(
    r"(?i)command not found|: not found|not recognized|no such (?:file|command|task|option)|missing script"
    r"|(?:unknown|unrecognized|invalid|unexpected) (?:sub)?(?:command|option|flag|argument|task|choice)|no module named"
    r"|(?:script|task|command|recipe)\b.{0,40}\bnot found|no rule to make|deprecated"
)
_RETRIES = 6  # Shell calls after a failure among which its replacement is looked for.
_SETUP = re.compile(r"\b(?:install|add|sync|ci|download|restore|help)\b|--version")


@dataclass(frozen=True)
class Replacement:
    turn: TurnData
    at: int
    named: str
    worked: str = ""  # Empty if the named command itself worked.
    error: str = ""


def runs(call: CallData, named: Named) -> Iterator[tuple[str, str, Step]]:
    """For each file, the longest of its commands that a step of this call starts with."""
    for step in call.steps:
        words = step.text.split()
        if not words or words[0] not in named or is_look(step.name):
            continue
        line = " ".join(words) + " "
        longest: dict[str, str] = {}
        for path, command in named[words[0]]:
            if line.startswith(f"{command} ") and command.count(" ") >= min(len(words) - 1, step.name.count(" ")):
                longest[path] = max(longest.get(path, ""), command, key=len)
        yield from ((path, command, step) for path, command in longest.items())


def find_replacements(session: SessionData, named: Named) -> Iterator[tuple[str, Replacement]]:
    """A command that works later in the session was not replaced: something else was mended."""
    calls = [(turn, call) for turn in session.turns for call in (*turn.calls, *turn.agent_calls)]
    shell = sorted((each for each in calls if each[1].tool == Tool.SHELL), key=lambda each: each[1].at)
    found: dict[tuple[str, str], dict[str, Replacement]] = {}
    for index, (turn, call) in enumerate(shell):
        for path, command, step in runs(call, named):
            if _worked(call):
                found[path, command] = {"": Replacement(turn, call.at, command)}
            elif _is_to_blame(step, call):
                later = [each for _, each in shell[index + 1 : index + 1 + _RETRIES] if each.agent == call.agent]
                if worked := _replacement(command, step, call, later):
                    error = re.sub(rf"^{EXIT_LINE} \d+\s*", "", call.output)[:200]
                    found.setdefault((path, command), {})[turn.uuid] = Replacement(
                        turn, call.at, command, worked, error
                    )
    yield from ((path, each) for (path, _), by_turn in found.items() for each in by_turn.values())


def _worked(call: CallData) -> bool:
    """A pipe into `tail` hides the exit code, but not the complaint."""
    return call.outcome == Outcome.OK and not ("|" in call.target and _GONE.search(call.output))


def _is_to_blame(step: Step, call: CallData) -> bool:
    if call.outcome not in (Outcome.FAILED, Outcome.OK):
        return False
    others = [each for each in call.steps if each != step and not is_look(each.name)]
    return not others or bool(_GONE.search(call.output) and _parts(step.name) & _parts(call.output))


def _replacement(command: str, failed: Step, call: CallData, later: list[CallData]) -> str:
    """The likest command that worked, without the arguments of the moment."""
    extra = set(failed.text.split()) - set(command.split())
    steps = [step for each in later if _worked(each) for step in each.steps if step.text and not is_look(step.name)]
    steps = [step for step in steps if not _SETUP.search(step.text) or _SETUP.search(command)]
    if not steps:
        return ""
    likest = max(steps, key=lambda step: len(_parts(step.text) & _parts(failed.text)))
    # Sharing the program alone (`git push`, `git pull`) is no sign of doing the same job.
    job = _parts(command.partition(" ")[2] or command)
    if not (job & _parts(likest.text) or _GONE.search(call.output)):
        return ""
    worked = " ".join(word for word in likest.text.split() if word not in extra)
    return "" if "…" in worked or f"{worked} ".startswith(f"{command} ") else worked


def _parts(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{2,}", text.lower())) - {"run", "exec"}
