"""PowerShell, split at the separators that stand outside quotes and brackets."""

import re
from collections.abc import Iterator

from ingest.steps.shell import Command, Pipeline, steps_of
from ingest.steps.step import Step

_TOKEN = re.compile(
    r"""(?P<skip>`\r?\n|(?<!\S)\#[^\n]*|(?<!\S)[\d*]?>>?\s*[^\s;|)}]+)
    | (?P<end>&&|\|\||[;\n]) | (?P<pipe>\|) | (?P<space>[ \t\r]+) | (?P<open>[({]) | (?P<close>[)}])
    | @'[\s\S]*?\n'@ | @"[\s\S]*?\n"@ | '[^']*' | "(?:`.|[^"`])*" | [^\s;|&(){}'"`@]+ | .""",
    re.VERBOSE,
)
_RUNNABLE = re.compile(r"""["']?[\w.~][\w.\\/: -]*["']?""")
_KEYWORDS = {"if", "else", "elseif", "foreach", "for", "while", "try", "catch", "finally", "function"}


def powershell_steps(command: str) -> tuple[Step, ...]:
    return steps_of(_pipelines(command))


def _pipelines(command: str) -> Iterator[Pipeline]:
    stages: list[list[str]] = [[""]]
    depth = 0
    for token in _TOKEN.finditer(command + "\n"):
        kind = token.lastgroup
        depth = max(0, depth + (kind == "open") - (kind == "close"))
        if depth or kind in (None, "close"):
            stages[-1][-1] += token[0]
        elif kind == "pipe":
            stages.append([""])
        elif kind == "end":
            if pipeline := [stage for words in stages if (stage := _command(words))]:
                yield pipeline
            stages = [[""]]
        else:
            stages[-1].append("")


def _command(words: list[str]) -> Command | None:
    words = [word for word in words if word]
    if words[1:2] == ["="]:
        words = words[2:]
    text = " ".join(words)
    if words[:1] == ["&"]:
        words = words[1:]
    elif words and words[0][0] in "\"'0123456789":
        return None
    if not words or words[0].lower() in _KEYWORDS or not _RUNNABLE.fullmatch(words[0]):
        return None
    return Command(words, text)
