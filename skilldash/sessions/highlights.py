"""Showing where a search matched."""

import re
from collections.abc import Sequence

from ingest.search import UNSPACED, Term

_BEFORE = 50
_LENGTH = 200

Parts = list[tuple[str, bool]]  # Stretches of text, and whether each matched.


def highlighted(text: str, terms: Sequence[Term]) -> Parts:
    pieces = _pattern(terms).split(text) if terms else [text]
    return [(piece, bool(index % 2)) for index, piece in enumerate(pieces) if piece]


def snippet(text: str, terms: Sequence[Term]) -> Parts:
    """One line around the first match."""
    line = " ".join(text.split())
    found = _pattern(terms).search(line) if terms else None
    start = max(0, found.start() - _BEFORE) if found else 0
    end = start + _LENGTH
    return highlighted("…" * bool(start) + line[start:end] + "…" * (end < len(line)), terms)


def _pattern(terms: Sequence[Term]) -> re.Pattern[str]:
    phrases = sorted((r"[\W_]*".join(map(re.escape, term)) for term in terms), key=len, reverse=True)
    word_start = rf"(?:(?<![^\W_{UNSPACED}])|(?=[{UNSPACED}]))"
    return re.compile(rf"{word_start}({'|'.join(phrases)})", re.IGNORECASE)
