"""What a person should know about a text before it is written, or about a skill that is installed.

Nothing is changed here: what the user types is theirs.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from detection.safety.commands import danger, effects
from detection.safety.markdown import CODE_SPAN, Line, Part, read_statements
from detection.safety.randomness import random_words
from detection.safety.secrets import holds_secret
from detection.safety.text import HOME_FOLDER, INVISIBLE, clean, clipped, one_clean_line
from ingest.installed.frontmatter import parse

LOAD_TIME = re.compile(r"(?<!\S)!`([^`]+)`|```!\s*(.*?)```", re.DOTALL)
_ARGUMENT = re.compile(r"(?<!\\)\$(?:ARGUMENTS|\d)")
_HELD_OFF = re.compile(r"(?i)(?:^\W*|[.;] )(?:ask me before you|never|do not|don't) (?:run|use) $")
_GRANT = re.compile(r"\b(?:Bash|PowerShell)\b(?:\(([^)]*)\))?")
_EXCERPT = 160


class Level(StrEnum):
    DANGER = "danger"
    WARNING = "warning"
    FLAG = "flag"  # A step that pushes, posts, deletes or skips checks.


@dataclass(frozen=True)
class Finding:
    level: Level
    line: int
    message: str
    excerpt: str  # Without secrets.


def inspect(text: str) -> list[Finding]:
    """The gravest first."""
    text = text.removeprefix("\ufeff")
    findings = [finding for line in read_statements(text) for finding in _of_line(line)]
    findings += [*_load_time_commands(text), *_grants(text)]
    return sorted(findings, key=lambda each: (list(Level).index(each.level), each.line))


def _finding(level: Level, line: int, message: str, text: str) -> Finding:
    return Finding(level, line, message, clipped(one_clean_line(text), _EXCERPT))


def _of_line(line: Line) -> Iterator[Finding]:
    visible = INVISIBLE.sub("", line.text)
    if reason := danger(visible):
        yield _finding(Level.DANGER, line.number, f"This command {reason}.", visible)
    for command in [visible] if line.part is Part.CODE else _steps_in(visible):
        if found := effects(command):
            yield _finding(Level.FLAG, line.number, f"This step {' and '.join(found)}.", command)
    if holds_secret(visible):
        yield _finding(Level.DANGER, line.number, "This looks like a secret.", visible)
    elif words := random_words(clean(visible)):
        yield _finding(Level.WARNING, line.number, "This looks random. If it is a key, take it out.", " ".join(words))
    if visible != line.text:
        yield _finding(Level.WARNING, line.number, "This line holds control or invisible characters.", visible)
    if HOME_FOLDER.search(visible):
        yield _finding(Level.WARNING, line.number, "This line names a home folder.", visible)


def _steps_in(prose: str) -> list[str]:
    """The commands that it names, without one that it forbids or makes wait for the user."""
    return [found[2] for found in CODE_SPAN.finditer(prose) if not _HELD_OFF.search(prose, 0, found.start())]


def _load_time_commands(text: str) -> Iterator[Finding]:
    for found in LOAD_TIME.finditer(text):
        line, command = text.count("\n", 0, found.start()) + 1, found[1] or found[2]
        if _ARGUMENT.search(command):
            message = "Arguments enter this load-time command unquoted, so they can run commands of their own."
            yield _finding(Level.DANGER, line, message, command)
        else:
            yield _finding(Level.WARNING, line, "This command runs whenever the skill loads.", command)


def _grants(text: str) -> Iterator[Finding]:
    named = parse(text).fields.get("allowed-tools", "")
    granted = " ".join(" ".join(map(str, named) if isinstance(named, list) else [str(named)]).split())
    line = text.count("\n", 0, max(text.find("allowed-tools"), 0)) + 1
    for found in _GRANT.finditer(granted):
        command = (found[1] or "").strip("*: ")
        if not command:
            yield _finding(Level.WARNING, line, "allowed-tools lets any command run without asking.", found[0])
        elif danger(f"{command} x") or effects(f"{command} x"):
            yield _finding(Level.WARNING, line, "allowed-tools lets a risky command run without asking.", found[0])
