"""Putting a step before or after another."""

import re

from detection.refinement.outline import Edit, Outline, edit_between, is_fence, marker_of
from detection.safety import code_span

_NUMBER = re.compile(r"(?<![\w.])\d+(?=[.)]\s)")
_CITES_A_STEP = re.compile(r"(?i)\bsteps? \d")


def insert_step(outline: Outline, beside: int, sentence: str, command: str = "", *, after: bool = False) -> Edit:
    """In a code block it is a comment and the command, in a list an item, and in prose a sentence."""
    beside = beside if after or not sentence else _introduction(outline, beside)
    lines, line = list(outline.lines), outline.lines[beside]
    if beside not in outline.code or is_fence(line):
        sentence = with_command(sentence, command)
    if beside in outline.code and not is_fence(line):
        indent, at = _indent(line), _end_of_command(lines, beside) if after else beside
        lines[at:at] = [f"{indent}{each}{outline.newline}" for each in (sentence and f"# {sentence}", command) if each]
    elif line.lstrip().startswith("|"):
        top = next(at for at in range(beside, -1, -1) if not at or not lines[at - 1].lstrip().startswith("|"))
        lines[top:top] = [_indent(line) + sentence + outline.newline, outline.newline]
    elif (start := item_of(lines, beside)) is not None and not cites_a_step(lines):
        _insert_item(lines, start, sentence + outline.newline, after=after)
    elif not after and not marker_of(line) and not lines[beside - 1].strip():
        lines[beside:beside] = [_indent(line) + sentence + outline.newline, outline.newline]
    elif beside in outline.code:
        lines[beside:beside] = [_indent(line) + sentence + outline.newline]
    elif after and line.rstrip().endswith(":") and (start := item_of(lines, beside)) is not None:
        end = next_item(lines, start)[0]
        lines[end:end] = [" " * len(marker_of(lines[start])) + sentence + outline.newline]
    elif after:
        return outline.replace(beside, f"{line.rstrip()} {sentence}")
    else:
        return outline.replace(beside, f"{marker_of(line)}{sentence} {line.removeprefix(marker_of(line))}")
    ended = [each if each.endswith("\n") else each + outline.newline for each in lines]
    return edit_between("".join(outline.lines).removesuffix(outline.newline) + outline.newline, "".join(ended))


def with_command(sentence: str, command: str) -> str:
    if not command or code_span(command) in sentence:
        return sentence
    if command in (plain := sentence.replace("`", "")):
        return (sentence if command in sentence else plain).replace(command, code_span(command), 1)
    return f"{sentence.rstrip('.')}: {code_span(command)}."


def cites_a_step(lines: list[str]) -> bool:
    return bool(_CITES_A_STEP.search("".join(lines)))


def _introduction(outline: Outline, index: int) -> int:
    """What goes before the first command of a block goes before the words that lead up to the block."""
    lines = outline.lines
    if index - 1 in outline.code and is_fence(lines[index - 1]):
        index -= 1
    elif index - 1 in outline.code or not (index in outline.code or lines[index].startswith("`")):
        return index
    above = next((at for at in range(index - 1, outline.body_start - 1, -1) if lines[at].strip()), index)
    return above if above not in outline.code and lines[above].rstrip().endswith(":") else index


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _end_of_command(lines: list[str], index: int) -> int:
    while lines[index].rstrip().endswith("\\") and index + 1 < len(lines):
        index += 1
    return index + 1


def item_of(lines: list[str], index: int) -> int | None:
    while index and not marker_of(lines[index]) and lines[index][0].isspace():
        index -= 1
    return index if marker_of(lines[index]) else None


def next_item(lines: list[str], start: int) -> tuple[int, int | None]:
    """Where an item's text ends, and where the next of its list starts."""
    end, depth = start + 1, len(_indent(lines[start]))
    for index in range(start + 1, len(lines)):
        if lines[index].strip() and len(_indent(lines[index])) <= depth:
            return end, index if marker_of(lines[index]) and len(_indent(lines[index])) == depth else None
        end = index + 1 if lines[index].strip() else end
    return end, None


def _insert_item(lines: list[str], start: int, text: str, *, after: bool) -> None:
    """Later numbers move up, unless the list gives every item the same."""
    marker, (end, following) = re.sub("[xX]", " ", marker_of(lines[start])), next_item(lines, start)
    counted = following is None or marker_of(lines[following]) != marker_of(lines[start])
    at = end if after else start
    lines.insert(at, marker + text)
    index: int | None = at if after else at + 1
    while index is not None and counted and _NUMBER.search(marker):
        old = marker_of(lines[index])
        lines[index] = _NUMBER.sub(lambda number: str(int(number[0]) + 1), old) + lines[index].removeprefix(old)
        index = next_item(lines, index)[1]
