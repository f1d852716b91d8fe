"""A difference as hunks, which can be shown, and applied one by one."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from skilldash.diffs.masking import Content, lines_of, masked
from skilldash.diffs.words import Span, Spans, highlight, plain

Opcode = tuple[str, int, int, int, int]


class Line(NamedTuple):
    number: int
    spans: list[Span]

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Block(NamedTuple):
    """Lines that stay, or lines that give way to others."""

    changed: bool
    old: list[Line]
    new: list[Line]


@dataclass(frozen=True)
class Hunk:
    id: str  # The same for as long as it makes the same edit at the same place.
    old: range  # Indexes of lines, with the context.
    new: range
    blocks: list[Block]

    @property
    def added(self) -> int:
        return sum(len(block.new) for block in self.blocks if block.changed)

    @property
    def removed(self) -> int:
        return sum(len(block.old) for block in self.blocks if block.changed)


def hunks(before: Content, after: Content, context: int = 3) -> list[Hunk]:
    """Edits up to twice `context` lines apart share a hunk."""
    old, new = lines_of(before), lines_of(after)
    shown_old, shown_new = masked(old), masked(new)
    found = []
    for group in SequenceMatcher(None, old, new, autojunk=len(new) > 2000).get_grouped_opcodes(context):
        blocks = [_block(opcode, shown_old, shown_new) for opcode in group]
        spans = range(group[0][1], group[-1][2]), range(group[0][3], group[-1][4])
        found.append(Hunk(_identity(group, old, new), *spans, blocks))
    return found


def apply_hunks(before: str, after: str, ids: Collection[str], context: int = 3) -> str:
    """`before` with only the named hunks applied. Every other character stays."""
    lines, new = lines_of(before), lines_of(after)
    for hunk in reversed(hunks(before, after, context)):
        if hunk.id in ids:
            lines[hunk.old.start : hunk.old.stop] = new[hunk.new.start : hunk.new.stop]
    return "".join(lines)


def _identity(group: Sequence[Opcode], old: list[str], new: list[str]) -> str:
    edits = [(start, old[start:end], new[first:last]) for tag, start, end, first, last in group if tag != "equal"]
    return hashlib.sha256(ascii(edits).encode()).hexdigest()[:10]


def _block(opcode: Opcode, old: list[str], new: list[str]) -> Block:
    tag, old_start, old_end, new_start, new_end = opcode
    old, new = old[old_start:old_end], new[new_start:new_end]
    old_spans, new_spans = (plain(old), plain(new)) if tag == "equal" else highlight(old, new)
    return Block(tag != "equal", _numbered(old_spans, old_start), _numbered(new_spans, new_start))


def _numbered(lines: Spans, start: int) -> list[Line]:
    return [Line(number, spans) for number, spans in enumerate(lines, start + 1)]
