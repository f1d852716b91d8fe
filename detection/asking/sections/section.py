from collections.abc import Sequence
from typing import NamedTuple

from detection.asking.tokens import fitting
from detection.usefulness import counted


class Section(NamedTuple):
    text: str = ""
    left_out: str = ""  # In words that follow "Left out:".


def best_of(entries: Sequence[str], room: int, noun: str) -> Section:
    """`entries` are in order of worth."""
    kept = fitting(entries, room)
    missing = len(entries) - len(kept)
    return Section("\n".join(kept), counted(missing, noun) if missing else "")
