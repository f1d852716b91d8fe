"""Knowing a failure again."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from detection.evidence.corpus import Episode
from detection.evidence.errors import error_lines
from detection.evidence.runs import Run
from ingest.vocabulary import ENDED

_VARYING = re.compile(r"<\w+>|…")


def is_one_of(run: Run, commands: Sequence[str]) -> bool:
    return any(run.name == command or f"{run.text} ".startswith(f"{command} ") for command in commands)


def has_known_end(run: Run) -> bool:
    return run.call.outcome in ENDED


def shows_error(episode: Episode, errors: Collection[str]) -> bool:
    """Each of `errors` is a line in its general form, or the part of one that a draft quotes."""
    calls = (call for call in episode.turn.calls if call.output and call.outcome in ENDED and errors)
    found = (error_lines(episode.reader.relative(call.output)) for call in calls)
    lines = (line for each in found for line in (*each, *each.values()))
    return any(holds_error(line, error) for line in lines for error in errors)


def holds_error(text: str, error: str) -> bool:
    """Whether the parts of the error that do not vary are in the text, in order."""
    rest, pieces = " ".join(text.split()), _pieces(error)
    for piece in pieces:
        if (at := rest.find(piece)) < 0:
            return False
        rest = rest[at + len(piece) :]
    return any(pieces)


@lru_cache(maxsize=256)
def _pieces(error: str) -> list[str]:
    return [" ".join(piece.split()) for piece in _VARYING.split(error)]
