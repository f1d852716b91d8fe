"""The last net, for text that leaves the machine: a secret of no known shape, in no telling context."""

import re

from ingest.redaction import MASK
from ingest.secrets.values import is_chosen, is_jumbled, is_key

_WORD = re.compile(r"[A-Za-z0-9][\w+/!@#$%^&*-]{7,400}=*", re.ASCII)
_PIECE = re.compile(r"[A-Za-z0-9]+")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Letters, digits and a sign, without the rest of an address, a variable or an issue's number.
_PASSWORD = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?:[A-Za-z0-9]+[!@#$%^&*]+)+[A-Za-z0-9]*")
_NOTATION = re.compile(r".*(?:%[0-9A-F]{2}|[#@^]v?\d+$|\*.|&[&a-z]|\$[A-Z])")
_SHORTEST = 16  # A commit's short name has up to 12.


def random_words(text: str) -> list[str]:
    return [part for word in _WORD.findall(text) for part in _random_parts(word)]


def without_random(text: str) -> str:
    return _WORD.sub(lambda word: _masked(word[0]), text)


def _masked(word: str) -> str:
    for part in _random_parts(word):
        word = word.replace(part, MASK)
    return word


def _random_parts(word: str) -> list[str]:
    """All of a key that signs break up, and of a path only the part that is random."""
    if is_chosen(word) or (_PASSWORD.fullmatch(word) and not _NOTATION.match(word)):
        return [word]
    if uuids := _UUID.findall(word):
        return uuids + _random_parts(_UUID.sub("-", word))
    pieces = _PIECE.findall(word)
    if any(len(each) >= 8 and is_jumbled(each) for each in pieces) and is_key(word, max(_SHORTEST, len(word) * 2 // 3)):
        return [word]
    return [piece for piece in pieces if is_key(piece, _SHORTEST)]
