"""Reading the part of a Claude Code transcript that is new."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ingest import clock
from ingest.batch import Bookmark, Piece
from ingest.transcripts.decoding import decode_line
from ingest.transcripts.files import Transcript, open_regular
from ingest.transcripts.lines import MAX_LINE, PIECE_BYTES, read_lines
from ingest.transcripts.reader import SIDECHAIN, Reader

__all__ = ["MAX_LINE", "PIECE_BYTES", "launch", "launch_folder", "read_new"]


def read_new(transcript: Transcript, bookmark: Bookmark) -> Iterator[Piece]:
    threads = (transcript.agent,) if transcript.agent else ("", SIDECHAIN)
    return read_lines(transcript, bookmark, lambda saved: Reader(transcript, saved), threads=threads)


def launch_folder(path: Path) -> str:
    """Where a transcript's session began. Empty if it is gone or does not say."""
    return launch(path)[0]


def launch(path: Path) -> tuple[str, int]:
    """Its folder and time."""
    with suppress(OSError, ValueError), open_regular(path) as file:
        while line := file.readline(MAX_LINE):
            for record in decode_line(line)[0]:
                if record.cwd:
                    return record.cwd, clock.milliseconds(record.timestamp) if record.timestamp else 0
    return "", 0
