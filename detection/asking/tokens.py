"""Sizes in tokens. The model's tokeniser is not public, so they are estimates that err on the high side."""

from collections.abc import Iterable
from math import ceil

_ASCII_PER_TOKEN = 3.3  # Prose has about 4 characters to a token, and commands and paths about 3.


def count_tokens(text: str) -> int:
    """A character of another script is taken for a token of its own."""
    plain = len(text.encode("ascii", "ignore"))
    return ceil(plain / _ASCII_PER_TOKEN + len(text) - plain)


def fitting(entries: Iterable[str], room: int) -> list[str]:
    """As many as fit, taken in order. One that is too large does not keep out those after it."""
    kept = []
    for entry in entries:
        if (size := count_tokens(entry) + 1) <= room:
            kept.append(entry)
            room -= size
    return kept
