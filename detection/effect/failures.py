"""Knowing a failure again."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from detection.evidence.corpus import Episode
from detection.evidence.errors import error_lines
from detection.evidence.runs import Run
from ingest.vocabulary import Outcome

_VARYING = re.compile(r"<\w+>|…")
_ENDED = (Outcome.OK, Outcome.FAILED)


def is_one_of(run: Run, commands: Sequence[str]) -> bool:
    return any(run.name == command or f"{run.text} ".startswith(f"{command} ") for command in commands)


def has_known_end(run: Run) -> bool:
    return run.call.outcome in _ENDED


def shows_error(episode: Episode, errors: Collection[str]) -> bool:
    """Each of `errors` is a line in its general form, or the part of one that a draft quotes."""
    calls = (call for call in episode.turn.calls if call.output and call.outcome in _ENDED and errors)
    found = (error_lines(episode.reader.relative(call.output)) for call in calls)
    lines = (" ".join(line.split()) for each in found for line in (*each, *each.values()))
    return any(_pieces_in(line, _pieces(error)) for line in lines for error in errors)


@lru_cache(maxsize=256)
def _pieces(error: str) -> list[str]:
    return [" ".join(piece.split()) for piece in _VARYING.split(error)]


def _pieces_in(line: str, pieces: list[str]) -> bool:
    for piece in pieces:
        if (at := line.find(piece)) < 0:
            return False
        line = line[at + len(piece) :]
    return any(pieces)
