"""Carrying the user's edits over to another form of the same draft."""

from difflib import SequenceMatcher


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
