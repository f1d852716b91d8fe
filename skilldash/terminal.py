"""Writing to a terminal."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ingest.progress import Progress, no_progress

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Text from transcripts and skill files must not move the cursor, recolour or reorder anything."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Draws on standard error, and only if that is a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
