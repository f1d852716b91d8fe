"""Knowing a failure again."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from detection.evidence.corpus import Episode
from detection.evidence.errors import error_lines
from detection.evidence.failures import programs_of
from detection.evidence.runs import Run
from ingest.vocabulary import ENDED

_RUN = re.compile(r"^(p?npm|yarn|bun) run(?= )")
_VARYING = re.compile(r"<\w+>|…")


def is_one_of(run: Run, commands: Sequence[str]) -> bool:
    name, text = _short(run.name), _short(run.text)
    return any(name == command or f"{text} ".startswith(f"{command} ") for command in map(_short, commands))


def _short(command: str) -> str:
    """`pnpm e2e` is `pnpm run e2e`."""
    return _RUN.sub(r"\1", command)


def has_known_end(run: Run) -> bool:
    return run.call.outcome in ENDED


def shows_error(episode: Episode, errors: Mapping[str, Sequence[str]]) -> bool:
    """Each key is a line in its general form, or the part of one that a draft quotes. It counts only from its own
    commands: another that prints the same line has a trouble of its own."""
    for run in (run for run in episode.runs if run.call.output and has_known_end(run)):
        if own := [error for error, commands in errors.items() if _involves(run, commands)]:
            found = error_lines(episode.reader.relative(run.call.output))
            if any(holds_error(line, error) for line in (*found, *found.values()) for error in own):
                return True
    return False


def _involves(run: Run, commands: Sequence[str]) -> bool:
    """A missing program may be further down a pipe."""
    return is_one_of(run, commands) or any(name.partition(" ")[0] in commands for name in programs_of(run))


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
