"""Reading the part of a transcript that is new, in pieces of bounded size."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO

from ingest.batch import Bookmark, Piece
from ingest.transcripts.decoding import decode_line
from ingest.transcripts.files import READER_VERSION, Transcript, open_regular
from ingest.transcripts.reader import SIDECHAIN, Reader
from ingest.transcripts.records import Record
from ingest.transcripts.told import MOST, told_in, without_told

# The longest real line seen is 2 MB. A longer one than this is passed over without being held.
MAX_LINE = 16 * 2**20
PIECE_BYTES = 16 * 2**20
_BUFFER = 2**18
_SAMPLE = 2048


def read_new(transcript: Transcript, bookmark: Bookmark) -> Iterator[Piece]:
    with open_regular(transcript.path, _BUFFER) as file:
        intact = bookmark.offset == 0 or _fingerprint(file, bookmark.offset) == bookmark.fingerprint
        outdated = bookmark.offset > 0 and bookmark.reader_version < READER_VERSION
        if outdated or not intact:
            bookmark = Bookmark(bookmark.path, rewritten=bookmark.rewritten or not intact)
        # Rows from an older reader give way to new ones, unless the file no longer holds them all.
        threads = (transcript.agent,) if transcript.agent else ("", SIDECHAIN)
        supersedes = threads if outdated and not bookmark.rewritten else ()
        reader = Reader(transcript, bookmark.state)
        told, finished = _recalled(file, reader.told_at), False
        while not finished:
            start = file.seek(bookmark.offset)
            offset, skipped, finished = _read_lines(file, reader, told)
            batch, state = reader.take()
            bookmark = replace(
                bookmark,
                session_id=batch.session.id,
                # The file counts as unchanged only once all of it is stored.
                size=transcript.size if finished else -1,
                modified_ns=transcript.modified_ns,
                offset=offset,
                fingerprint=_fingerprint(file, offset),
                reader_version=READER_VERSION,
                state=state,
                skipped_lines=bookmark.skipped_lines + skipped,
                error="",
            )
            yield Piece(batch, bookmark, offset - start, skipped, supersedes)
            supersedes = ()


def launch_folder(path: Path) -> str:
    """Where a transcript's session began. Empty if it is gone or does not say."""
    with suppress(OSError, ValueError), open_regular(path) as file:
        while line := file.readline(MAX_LINE):
            for record in decode_line(line)[0]:
                if record.cwd:
                    return record.cwd
    return ""


def _recalled(file: BinaryIO, offsets: list[int]) -> set[bytes]:
    told = set()
    for offset in offsets:
        file.seek(offset)
        told |= told_in(decode_line(file.readline(MAX_LINE))[0])
    return told


def _read_lines(file: BinaryIO, reader: Reader, told: set[bytes]) -> tuple[int, int, bool]:
    """Return the offset reached, the lines skipped, and whether the file has no more whole lines."""
    offset, skipped = file.tell(), 0
    stop = offset + PIECE_BYTES
    while offset < stop and (line := file.readline(MAX_LINE)):
        length, ended = len(line), line.endswith(b"\n")
        if not ended and length == MAX_LINE:
            rest, ended = _pass_over_line(file)
            records, whole, length = list[Record](), False, length + rest
        else:
            records, whole = decode_line(without_told(line, told) if told else line)
        if not whole and not ended:
            break  # It is still being written.
        for record in records:
            reader.read(record)
        if len(reader.told_at) < MOST and (new := told_in(records)):
            told |= new
            reader.told_at.append(offset)
        offset += length
        skipped += not whole
    return offset, skipped, offset < stop


def _pass_over_line(file: BinaryIO) -> tuple[int, bool]:
    length = 0
    while part := file.readline(_BUFFER):
        length += len(part)
        if part.endswith(b"\n"):
            return length, True
    return length, False


def _fingerprint(file: BinaryIO, offset: int) -> str:
    """Of the first and the last bytes before `offset`."""
    digest = blake2b(digest_size=12)
    for start in (0, max(0, offset - _SAMPLE)):
        file.seek(start)
        digest.update(file.read(min(offset, _SAMPLE)))
    return digest.hexdigest()
