"""Reading changed transcripts into the database."""

from collections.abc import Iterator
from dataclasses import replace

from ingest.batch import Batch, Bookmark, Piece, SessionFacts
from ingest.progress import IngestReport, Progress
from ingest.projects import ProjectFinder
from ingest.store import store
from ingest.transcripts.files import Transcript
from ingest.transcripts.resuming import MAX_LINE, PIECE_BYTES, read_new

Work = list[tuple[Transcript, Bookmark]]


def read_transcripts(work: Work, report: IngestReport, progress: Progress) -> None:
    """Small files share a transaction, which is opened only once they are read."""
    total = sum(max(0, transcript.size - bookmark.offset) for transcript, bookmark in work)
    projects = ProjectFinder()
    waiting: list[Piece] = []
    done = stored = 0
    for transcript, bookmark in work:
        for piece in _pieces(transcript, bookmark, report):
            waiting.append(piece)
            done += piece.length
            if done - stored >= PIECE_BYTES:
                store(waiting, projects)
                waiting, stored = [], done
            progress("Reading transcripts", min(done, total), total)
    store(waiting, projects)


def _pieces(transcript: Transcript, bookmark: Bookmark, report: IngestReport) -> Iterator[Piece]:
    skipped = 0
    try:
        for piece in read_new(transcript, bookmark):
            bookmark = piece.bookmark
            skipped += piece.skipped_lines
            yield piece
        report.files += 1
    except Exception as error:  # One bad file never stops the rest; it is tried again next time.
        problem = error.strerror if isinstance(error, OSError) else type(error).__name__
        report.warnings.append(f"Cannot read {transcript.path}: {problem}.")
        yield Piece(Batch(SessionFacts()), replace(bookmark, size=-1, error=str(problem)))
    if skipped:
        report.skipped_lines += skipped
        report.warnings.append(
            f"Skipped {skipped} {'line' if skipped == 1 else 'lines'} of {transcript.path}: "
            f"not JSON records in UTF-8, or longer than {MAX_LINE // 2**20} MB."
        )
