"""Telling what the user typed from what they pasted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

Span = Sequence[int]  # From and to, in characters.

_FENCE = re.compile(r"\s*(?:```|~~~)")
_MACHINE_LINE = re.compile(
    r"^\s*(?:[>$|│┃⎿⏺●❯✗✓✔×{}<]|[-=─]{3}|[-+]{3} |@@ |at \S+[ :].*\d|File \"|Traceback |\[?\d[\d/-]*[T ]?\d*:\d\d"
    r"|\[[A-Z ]*[\d.:/-][\w .:/-]*\]\W* |\[ ?(?:ERROR|WARN|INFO|DEBUG)"
    r"|\S+\.\w+[:(]\d+|[\w.]*(?i:error|exception|warning|fatal|remote|hint|panic)(?:\[\w+\])?: "
    r"|npm (?:ERR|WARN|error)|\S+@\S+: |(?:ERROR|WARN|INFO|DEBUG|FAIL(?:ED)?)\b)|\S\t|\S {3,}\S"
)
_SPOKEN = re.compile(r"(?i)[?？]\s*$|\b(?:always|never|from now on|remember)\b")
# A program breaks its closing advice in mid-sentence, and a person does not.
_WRAPPED = re.compile(r"[A-Z].{38,78}[a-z,]\r?\n[a-z].*\.\s*$")
_SAYS = r"(?<!\bI )(?<!\byou )\b(?:says|said|wrote|complains|prints|printed|reports)"
_REPORTS = re.compile(rf"(?i){_SAYS}(?: this)?:?\s*$")
_OUTPUT_BEGINS = re.compile(rf"{_SAYS}: (?=\S)|(?<=\S) (?=\w+@[\w.-]+: [A-Z]|(?:fatal|remote|panic): \S)")
_HEADING = re.compile(r"#{1,4} \S|\*\*[^*\n]+\*\*:?$")
_DOCUMENT = 1200  # Characters from which a text with headings was written elsewhere.


class Passage(NamedTuple):
    text: str
    pasted: bool


def marked_passages(text: str, spans: Iterable[Span]) -> list[Passage]:
    """By the client's own marks alone. Joined, they are the text."""
    found, at = [], 0
    for start, end in spans:
        found += [Passage(text[at:start], False), Passage(text[start:end], True)]
        at = end
    return [each for each in (*found, Passage(text[at:], False)) if each.text]


def without_marked(text: str, spans: Sequence[Span]) -> str:
    if not spans:
        return text
    return "\n".join(each.text.strip() for each in marked_passages(text, spans) if not each.pasted).strip()


def passages(text: str, spans: Iterable[Span] = ()) -> list[Passage]:
    """Only the terminal marks pastes, and only long ones, so the rest are told by their shape."""
    lines = (line for each in marked_passages(text, spans) for line in ([each] if each.pasted else _lines(each.text)))
    return [
        Passage("".join(line.text for line in run), pasted) for pasted, run in groupby(lines, lambda line: line.pasted)
    ]


def typed_text(text: str, spans: Iterable[Span] = ()) -> str:
    return "\n".join(each.text.strip() for each in passages(text, spans) if not each.pasted).strip()


def _lines(text: str) -> Iterator[Passage]:
    """Output runs on to the next blank line, and a document to its last paragraph, where a request may follow it."""
    lines = [part for line in text.splitlines(keepends=True) for part in _split_at_output(line)]
    headings = [index for index, line in enumerate(lines) if _HEADING.match(line)]
    has_document = len(headings) > 1 and len(text) > _DOCUMENT
    document = range(headings[0], _end_of_document(lines, headings[-1])) if has_document else range(0)
    fenced = in_output = after_output = False
    for index, line in enumerate(lines):
        if not line.strip():
            yield Passage(line, fenced or in_output or index in document)
            after_output, in_output = in_output, False
            continue
        fence = bool(_FENCE.match(line)) and line.count("```") < 2
        quoted = line.lstrip().startswith(">")
        # A remark under a quotation, or a question or an instruction on the last line, is the user's again.
        reported = bool(index and _REPORTS.search(lines[index - 1]))
        spoken = index == len(lines) - 1 and not (quoted or reported) and _SPOKEN.search(line)
        wrapped = after_output and bool(_WRAPPED.match("".join(lines[index : index + 2])))
        begins = wrapped or reported or bool(_MACHINE_LINE.search(line))
        after_output, in_output = False, not spoken and (in_output or begins)
        yield Passage(line, fenced or fence or in_output or index in document)
        fenced, in_output = fenced != fence, in_output and not (quoted or fence or fenced)


def _split_at_output(line: str) -> list[str]:
    """Output can begin in the middle of a line, after a few words that lead up to it."""
    found = _OUTPUT_BEGINS.search(line, 0, 120)
    return [line[: found.end()], line[found.end() :]] if found and not _MACHINE_LINE.search(line) else [line]


def _end_of_document(lines: list[str], last_heading: int) -> int:
    blanks = [index for index in range(last_heading + 2, len(lines)) if not lines[index].strip()]
    return blanks[-1] if blanks and len(lines) - blanks[-1] == 2 else len(lines)
