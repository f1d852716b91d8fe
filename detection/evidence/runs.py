"""A session's calls as runs: steps that can be compared across checkouts, shells and sessions."""

import re
from collections import Counter
from dataclasses import dataclass

from detection.evidence.paths import in_project
from detection.evidence.roles import BUILT, job_name, role_of
from ingest.repositories import checkout_root, slashed
from ingest.steps import Step
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import Outcome, Tool

_OUTPUT_FILE = re.compile(r"(?<= -o )\S+")
_SCRIPT_AND_WORD = re.compile(r"(?:\S+ ){0,3}\S+\.(?:sh|py|rb|ps1|[cm]?[jt]s) \S+")
_COMPILERS = ("gcc", "g++", "cc", "clang", "clang++", "rustc", "swiftc")


@dataclass(slots=True, eq=False)
class Run:
    """One step as it was run."""

    name: str
    call: CallData
    text: str = ""  # A shell command, with paths relative to the project.
    folder: str = ""
    skill: str = ""  # The latest that the turn had activated by then.

    @property
    def clean(self) -> bool:
        """It succeeded, and printed nothing that looks like a failure."""
        return self.call.outcome == Outcome.OK and not self.call.output

    @property
    def gives_up(self) -> bool:
        """It succeeds by abandoning the job."""
        return "--abort" in self.text


class RunReader:
    """Reads one session's turns in order."""

    def __init__(self, session: SessionData) -> None:
        roots = {_checkout_of(session), slashed(session.project_path)}
        spellings = "|".join(_spellings(root) for root in sorted(roots, key=len, reverse=True))
        self.root = re.compile(rf"(?:{spellings})(?:([/\\])(?=[\w.*])|[/\\]?(?![\w.-]))", re.IGNORECASE)
        self.names = {root.rpartition("/")[2] for root in roots}
        self.built: set[str] = set()

    def relative(self, text: str) -> str:
        if not any(map(text.__contains__, self.names)):
            return text
        return self.root.sub(lambda found: "" if found[1] else ".", text)

    def runs(self, turn: TurnData, skill: str) -> list[Run]:
        runs = []
        for call in turn.calls:
            if call.outcome in (Outcome.REFUSED, Outcome.INTERRUPTED):
                continue
            if call.tool == Tool.SHELL:
                runs += [self._shell_run(call, step, skill) for step in call.steps]
            elif call.writes and call.outcome == Outcome.OK and in_project(call.target):
                runs.append(Run("edit", call, skill=skill))
            elif call.tool in (Tool.MCP, Tool.DELEGATE):
                runs.append(Run(call.steps[0].name, call, skill=skill))
            elif call.tool == Tool.SKILL and not call.failed:
                skill = call.target
        return runs

    def _shell_run(self, call: CallData, step: Step, skill: str) -> Run:
        name, text = job_name(step), self.relative(step.text)
        program, _, rest = name.partition(" ")
        if " -o " in text and (program in _COMPILERS or role_of(name).slug == "build"):
            self.built.update(map(_program, _OUTPUT_FILE.findall(text)))
            name, text = f"{name} -o", _OUTPUT_FILE.sub(BUILT, text, 1)
        elif self.built and _program(program) in self.built:
            name = f"{BUILT} {rest}".strip()
            text = re.sub(rf"\S*{re.escape(_program(program))}[^\s=]*(?= |$)", BUILT, text, count=1)
        folder = slashed(self.relative(step.folder)).removeprefix("./") if step.folder else ""
        return Run(name, call, text, folder, skill)


def without_script_arguments(runs: list[tuple[str, Run]]) -> None:
    """`runs` have their units. A script's first word is an argument if it differs only between sessions."""
    scripts = [(unit, run) for unit, run in runs if _SCRIPT_AND_WORD.fullmatch(run.name)]
    sessions = Counter(name for _, name in {(unit, run.name) for unit, run in scripts})
    words = Counter(name.rpartition(" ")[0] for name in sessions)
    by_session = Counter((unit, name.rpartition(" ")[0]) for unit, name in {(unit, run.name) for unit, run in scripts})
    several = {script for (_, script), count in by_session.items() if count > 1}
    for _, run in scripts:
        script = run.name.rpartition(" ")[0]
        if words[script] > 1 and script not in several:
            run.name = script


def _checkout_of(session: SessionData) -> str:
    """A worktree that is named after the branch `feat/login` lies two folders down."""
    root = checkout_root(session.cwd or session.project_path, session.project_path)
    first, _, rest = session.branch.partition("/")
    deeper = f"{root}/{rest}"
    return (
        deeper if rest and root.endswith(f"/{first}") and f"{slashed(session.cwd)}/".startswith(f"{deeper}/") else root
    )


def _spellings(root: str) -> str:
    """Git Bash writes `D:/shop` as `/d/shop`, and WSL as `/mnt/d/shop`."""
    if root[1:2] == ":":
        return rf"(?:{root[0]}:|(?:/mnt)?/{root[0]})" + re.escape(root[2:]).replace("/", r"[/\\]+")
    return re.escape(root) if len(root) > 1 else "(?!)"


def _program(path: str) -> str:
    return re.split(r"[/\\]", path.strip("\"'"))[-1].removesuffix(".exe")
