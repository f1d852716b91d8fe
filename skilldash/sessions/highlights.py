"""Showing where a search matched."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ingest.search import UNSPACED, Term

_BEFORE = 50
_LENGTH = 200

Parts = list[tuple[str, bool]]  # Stretches of text, and whether each matched.


def highlighted(text: str, terms: Sequence[Term]) -> Parts:
    pieces = matcher(tuple(terms)).split(text) if terms else [text]
    return [(piece, bool(index % 2)) for index, piece in enumerate(pieces) if piece]


def snippet(text: str, terms: Sequence[Term]) -> Parts:
    """One line around the first match."""
    line = " ".join(text.split())
    found = matcher(tuple(terms)).search(line) if terms else None
    start = max(0, found.start() - _BEFORE) if found else 0
    end = start + _LENGTH
    return highlighted("…" * bool(start) + line[start:end] + "…" * (end < len(line)), terms)


@lru_cache(maxsize=32)
def matcher(terms: tuple[Term, ...]) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(sorted(map(_phrase, terms), key=len, reverse=True))})", re.IGNORECASE)


def _phrase(term: Term) -> str:
    """The start of a word is checked after its first letter, so that the search can skip to that letter."""
    first, rest = term[0][0], (term[0][1:], *term[1:])
    word_start = "" if re.match(f"[{UNSPACED}]", first) else rf"(?<![^\W_{UNSPACED}].)"
    return re.escape(first) + word_start + r"[\W_]*".join(map(re.escape, rest))
