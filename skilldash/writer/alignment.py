"""A text file as lines, and which lines of one version are which of another."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from ingest.installed.frontmatter import line_ending

_CODECS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_MARKER = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+")
_WORDED = re.compile(r"(?!```|~~~).*\w")


class Text:
    """Any bytes, which `encode` gives back exactly."""

    def __init__(self, content: bytes | None) -> None:
        content = content or b""
        marks = (mark for mark in _CODECS if content.startswith(mark) and (len(mark) == 3 or len(content) % 2 == 0))
        self.mark = next(marks, b"")
        text = content.removeprefix(self.mark).decode(*self._codec)
        self.lines: list[str] = _LINE.findall(text)
        self.keys = [key_of(line) for line in self.lines]
        self.newline = line_ending(text)

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(*self._codec)

    @property
    def _codec(self) -> tuple[str, str]:
        name = _CODECS.get(self.mark, "utf-8")
        return name, "surrogateescape" if name == "utf-8" else "surrogatepass"


class Hunk(NamedTuple):
    removed: range  # Of the older version's lines.
    added: range  # Of the newer one's.


def key_of(line: str) -> str:
    """What a formatter leaves alone: not the line ending, the spacing, the bullet or a step's number."""
    return " ".join(_MARKER.sub("- ", line).split())


def is_worded(key: str) -> bool:
    """A blank line, a fence or a rule across the page could be anybody's."""
    return bool(_WORDED.match(key))


def in_order(old: Text, new: Text) -> dict[int, int]:
    """For each old line that has kept its place among the others, its number in `new`.

    Worded lines are matched first, or a run of blank lines and fences could outweigh one that never moved.
    """

    def matched(a: Sequence[int], b: Sequence[int]) -> list[tuple[int, int]]:
        return [(a[i], b[j]) for i, j in _matches([old.keys[i] for i in a], [new.keys[j] for j in b])]

    worded = matched(*([i for i, key in enumerate(text.keys) if is_worded(key)] for text in (old, new)))
    gaps = pairwise([(-1, -1), *worded, (len(old.keys), len(new.keys))])
    between = [pair for (i, j), (k, m) in gaps for pair in matched(range(i + 1, k), range(j + 1, m))]
    return dict(sorted(worded + between))


def anywhere(old: Text, new: Text) -> dict[int, int]:
    """So too for the worded lines that have moved."""
    places = {i: j for i, j in in_order(old, new).items() if is_worded(old.keys[i])}
    taken, free = set(places.values()), defaultdict(list)
    for j, key in enumerate(new.keys):
        if j not in taken and is_worded(key):
            free[key].append(j)
    return places | {i: free[key].pop(0) for i, key in enumerate(old.keys) if i not in places and free[key]}


def hunks(old: Text, new: Text) -> Iterator[Hunk]:
    i = j = 0
    for next_i, next_j in [*in_order(old, new).items(), (len(old.keys), len(new.keys))]:
        if next_i > i or next_j > j:
            yield Hunk(range(i, next_i), range(j, next_j))
        i, j = next_i + 1, next_j + 1


def new_keys(old: Text, new: Text) -> set[str]:
    return {key for key in set(new.keys) - set(old.keys) if is_worded(key)}


def _matches(a: list[str], b: list[str]) -> list[tuple[int, int]]:
    head = _common(a, b)
    tail = _common(a[head:][::-1], b[head:][::-1])
    a, b = a[head : len(a) - tail], b[head : len(b) - tail]
    # An exact match is quadratic in the number of equal lines.
    blocks = SequenceMatcher(None, a, b, autojunk=len(a) * len(b) > 1_000_000).get_matching_blocks() if a and b else []
    runs = [(0, 0, head), *((head + i, head + j, size) for i, j, size in blocks), (head + len(a), head + len(b), tail)]
    return [(i + step, j + step) for i, j, size in runs for step in range(size)]


def _common(a: list[str], b: list[str]) -> int:
    return next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
