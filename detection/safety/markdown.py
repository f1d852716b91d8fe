"""Just enough of a skill file's structure to check it line by line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import yaml

CODE_SPAN = re.compile(r"(`+)(.+?)\1")
_FRONTMATTER = re.compile(r"\ufeff?---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})(.*)")


class Part(Enum):
    PROSE = auto()
    OPENING = auto()  # of a fenced block
    CODE = auto()
    CLOSING = auto()


@dataclass(slots=True)
class Line:
    """A line, or a command that is continued over several."""

    number: int
    part: Part
    text: str


def split_frontmatter(text: str) -> tuple[str, str]:
    """The frontmatter with its dashes (empty if there is none), and the body."""
    found = _FRONTMATTER.match(text)
    return (found[0], text[found.end() :]) if found else ("", text)


def read_frontmatter(text: str) -> dict[Any, Any]:
    """Raises ValueError, with a message for the user."""
    if not (found := _FRONTMATTER.match(text)):
        raise ValueError("The file must begin with frontmatter between two lines of ---.")
    try:
        fields = yaml.safe_load(found[1])
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 2}" if mark else ""
        raise ValueError(f"The frontmatter is not valid YAML{where}. Put quotes around a value with ': '.") from error
    if not isinstance(fields, dict):
        raise ValueError("The frontmatter must be lines of key: value.")
    return fields


def write_frontmatter(fields: dict[Any, Any]) -> str:
    return f"---\n{yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=10_000)}---\n"


def _read_lines(text: str) -> Iterator[Line]:
    fence = ""
    for number, line in enumerate(text.split("\n"), start=1):
        found = _FENCE.match(line)
        if found and not fence:
            fence = found[1]
            yield Line(number, Part.OPENING, line)
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""
            yield Line(number, Part.CLOSING, line)
        else:
            yield Line(number, Part.CODE if fence else Part.PROSE, line)


def read_statements(text: str) -> list[Line]:
    """The lines, with those of a continued command joined."""
    statements: list[Line] = []
    for line in _read_lines(text):
        last = statements[-1] if statements else None
        if last and last.part is line.part is Part.CODE and last.text.rstrip().endswith(("\\", "|")):
            last.text += "\n" + line.text
        else:
            statements.append(line)
    return statements
