"""Putting texts together: the user's edits with another form of the same draft, and one lesson with another."""

import re
from difflib import SequenceMatcher

from detection.safety.markdown import Part, read_statements, split_frontmatter
from ingest.installed.frontmatter import line_ending

_ITEM = re.compile(r"[-*+] ")
_HEADING = re.compile(r"#{1,5} ")


def as_section(text: str) -> str:
    """A skill's body with its headings one level down, to stand inside another. A rule's lines stay as they are."""
    header, body = split_frontmatter(text.replace("\r\n", "\n"))
    lines = body.strip("\n").split("\n")
    for each in read_statements("\n".join(lines)) if header else ():
        if each.part is Part.PROSE and _HEADING.match(each.text):
            lines[each.number - 1] = f"#{each.text}"
    return "\n".join(lines) + "\n"


def with_lesson(text: str, lesson: str) -> str:
    """The text keeps every byte. It gains the lesson at its end, or of a plain list only the items that it lacks."""
    known, lines = text.replace("\r\n", "\n").split("\n"), lesson.replace("\r\n", "\n").strip("\n").split("\n")
    if {line for line in lines if line.strip()} <= set(known):
        return text
    if all(map(_ITEM.match, lines)):
        lines = [line for line in lines if line not in known]
    last = known[-1] or "".join(known[-2:-1])
    gap = [""] * (bool(known[-1]) + bool(last.strip() and not (_ITEM.match(last) and _ITEM.match(lines[0]))))
    return text + line_ending(text).join([*gap, *lines, ""])


def without_lesson(text: str, lesson: str, own: str) -> str:
    """Takes out those lines of the lesson that still stand as they were added. `own` is what the text had anyway."""
    lines, added = text.splitlines(keepends=True), with_lesson(own, lesson).removeprefix(own).splitlines()
    plain = [line.rstrip("\r\n") for line in lines]
    # Compared from the end, where it was added: a line such as a fence also occurs earlier.
    blocks = SequenceMatcher(None, added[::-1], plain[::-1], autojunk=False).get_matching_blocks()
    for block in blocks:
        start, end = len(lines) - block.b - block.size, len(lines) - block.b
        if not set(plain[start:end]) <= {"", *own.splitlines()}:
            lines[start:end] = [""] * block.size
    rest = "".join(lines).rstrip("\r\n")
    return rest and rest + line_ending(text)


def carry_edits(edited: str, old: str, new: str) -> str:
    """Make in `edited` the changes that lead from `old` to `new`. A line that the user has changed stays theirs."""
    lines, old_lines, new_lines = (text.splitlines(keepends=True) for text in (edited, old, new))
    places = {
        block.a + offset: block.b + offset
        for block in SequenceMatcher(None, old_lines, lines, autojunk=False).get_matching_blocks()
        for offset in range(block.size)
    }
    inserted = [""] * (len(lines) + 1)
    for start, end, text in _changes(old_lines, new_lines):
        intact = [places[index] for index in range(start, end) if index in places]
        for place in intact:
            lines[place] = ""
        if len(intact) == end - start:
            inserted[min((place for index, place in places.items() if index >= start), default=len(lines))] += text
    return "".join(before + line for before, line in zip(inserted, [*lines, ""], strict=True))


def _changes(old: list[str], new: list[str]) -> list[tuple[int, int, str]]:
    """Each range of old lines with what takes its place: line by line, as far as both have lines."""
    changes = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        paired = min(end - start, new_end - new_start)
        changes += [(start + offset, start + offset + 1, new[new_start + offset]) for offset in range(paired)]
        changes.append((start + paired, end, "".join(new[new_start + paired : new_end])))
    return changes
