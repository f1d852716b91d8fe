"""Showing where a search matched."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ingest.search import UNSPACED, Term, as_phrase, folded

_BEFORE = 50
_LENGTH = 200
# What folds as one: a character with its accents or voicing marks, or the parts of a Korean syllable.
_LETTER = re.compile(r"(?s).[\u0300-\u036f\u1160-\u11ff\u3099\u309a\uff9e\uff9f]*")

Parts = list[tuple[str, bool]]  # Stretches of text, and whether each matched.


def highlighted(text: str, terms: Sequence[Term]) -> Parts:
    parts, done = [], 0
    for start, end in _spans(text, terms):
        parts += [(text[done:start], False), (text[max(done, start) : end], True)]
        done = end
    return [part for part in (*parts, (text[done:], False)) if part[0]]


def snippet(text: str, terms: Sequence[Term]) -> Parts:
    """One line around the terms as a phrase, or else around the first of them."""
    line = " ".join(text.split())
    first = next(_spans(line, [as_phrase(terms)]), None) or next(_spans(line, terms), None) if terms else None
    start = max(0, first[0] - _BEFORE) if first else 0
    end = start + _LENGTH
    return highlighted("…" * bool(start) + line[start:end] + "…" * (end < len(line)), terms)


@lru_cache(maxsize=64)
def matcher(terms: tuple[Term, ...]) -> re.Pattern[str]:
    """For text that has been folded."""
    return re.compile(f"({'|'.join(sorted(map(_phrase, terms), key=len, reverse=True))})", re.IGNORECASE)


def _spans(text: str, terms: Sequence[Term]) -> Iterator[tuple[int, int]]:
    """Matches are found in the folded text, which can be longer or shorter than the text itself."""
    pattern = matcher((as_phrase(terms), *terms)) if terms else None
    if pattern and _folds_in_place(text):
        yield from (found.span() for found in pattern.finditer(text))
    elif pattern and pattern.search(folded(text)):
        letters = [(each.span(), folded(each[0])) for each in _LETTER.finditer(text)]
        sources = [span for span, plain in letters for _ in plain]
        for found in pattern.finditer("".join(plain for _, plain in letters)):
            yield sources[found.start()][0], sources[found.end() - 1][1]


def _folds_in_place(text: str) -> bool:
    """As with dashes, arrows and most scripts without accents, where the text itself can be searched."""
    return text.isascii() or (folded(text) == (lower := text.lower()) and len(lower) == len(text))


def _phrase(term: Term) -> str:
    """The start of a word is checked after its first letter, so that the search can skip to that letter."""
    first, rest = term[0][0], (term[0][1:], *term[1:])
    word_start = "" if re.match(f"[{UNSPACED}]", first) else rf"(?<![^\W_{UNSPACED}].)"
    return re.escape(first) + word_start + r"[\W_]*".join(map(re.escape, rest))
