"""Reading the lines of a growing file that are new, in pieces of bounded size, whichever agent wrote it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from ingest.batch import Batch, Bookmark, Piece
from ingest.transcripts.files import READER_VERSION, open_regular
from ingest.transcripts.told import MOST, without_told

# The longest real line seen is 2 MB. A longer one than this is passed over without being held.
MAX_LINE = 16 * 2**20
PIECE_BYTES = 16 * 2**20
_BUFFER = 2**18
_SAMPLE = 2048


class LineFile(Protocol):
    @property
    def path(self) -> Path: ...
    @property
    def size(self) -> int: ...
    @property
    def modified_ns(self) -> int: ...


class LineReader(Protocol):
    @property
    def told_at(self) -> list[int]:
        """Part of its state: where the lines are in which the user told a secret."""

    def decode(self, line: bytes) -> tuple[Sequence[Any], bool]:
        """The records on a line, and whether all of it was understood."""

    def told_in(self, records: Sequence[Any]) -> set[bytes]: ...

    def read(self, record: Any) -> None: ...

    def take(self) -> tuple[Batch, bytes]:
        """Hand over the rows so far, and the state to carry on from."""


def read_lines(
    log: LineFile,
    bookmark: Bookmark,
    resume: Callable[[bytes], LineReader],
    open_file: Callable[[Path, int], BinaryIO] = open_regular,
    threads: tuple[str, ...] = (),
) -> Iterator[Piece]:
    """`threads` are those whose stored rows give way when a better reader reads the file again.

    A file that cannot be sought in, such as a compressed one, is read from its start.
    """
    with open_file(log.path, _BUFFER) as file:
        intact = bookmark.offset == 0 or (
            file.seekable() and _fingerprint(file, bookmark.offset) == bookmark.fingerprint
        )
        outdated = bookmark.offset > 0 and bookmark.reader_version < READER_VERSION
        if outdated or not intact:
            bookmark = Bookmark(bookmark.path, rewritten=bookmark.rewritten or not intact)
        # Rows from an older reader give way to new ones, unless the file no longer holds them all.
        supersedes = threads if outdated and not bookmark.rewritten else ()
        reader = resume(bookmark.state)
        told, finished = _recalled(file, reader), False
        while not finished:
            start = file.seek(bookmark.offset) if file.seekable() else bookmark.offset
            offset, skipped, finished = _read_piece(file, start, reader, told)
            batch, state = reader.take()
            bookmark = replace(
                bookmark,
                session_id=batch.session.id,
                # The file counts as unchanged only once all of it is stored.
                size=log.size if finished else -1,
                modified_ns=log.modified_ns,
                offset=offset,
                fingerprint=_fingerprint(file, offset) if file.seekable() else "",
                reader_version=READER_VERSION,
                state=state,
                skipped_lines=bookmark.skipped_lines + skipped,
                error="",
            )
            yield Piece(batch, bookmark, offset - start, skipped, supersedes)
            supersedes = ()


def _recalled(file: BinaryIO, reader: LineReader) -> set[bytes]:
    told = set()
    for offset in reader.told_at:
        file.seek(offset)
        told |= reader.told_in(reader.decode(file.readline(MAX_LINE))[0])
    return told


def _read_piece(file: BinaryIO, offset: int, reader: LineReader, told: set[bytes]) -> tuple[int, int, bool]:
    """Return the offset reached, the lines skipped, and whether the file has no more whole lines."""
    skipped, stop = 0, offset + PIECE_BYTES
    records: Sequence[Any]
    while offset < stop and (line := file.readline(MAX_LINE)):
        length, ended = len(line), line.endswith(b"\n")
        if not ended and length == MAX_LINE:
            rest, ended = _pass_over_line(file)
            records, whole, length = (), False, length + rest
        else:
            records, whole = reader.decode(without_told(line, told) if told else line)
        if not whole and not ended:
            break  # It is still being written.
        for record in records:
            reader.read(record)
        if (new := reader.told_in(records)) and len(reader.told_at) < MOST:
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
