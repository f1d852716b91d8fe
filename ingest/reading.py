"""Reading changed transcripts into the database."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ingest.batch import Batch, Piece, SessionFacts
from ingest.clients import client_name
from ingest.clients.logs import Log, UnknownShape
from ingest.privacy.screen import Screen
from ingest.progress import IngestReport, Progress
from ingest.projects import ProjectFinder
from ingest.store import store
from ingest.transcripts.lines import MAX_LINE, PIECE_BYTES
from ingest.transcripts.parallel import Job, backlog, read_all


def read_transcripts(work: list[Job], screen: Screen, report: IngestReport, progress: Progress) -> Iterator[set[str]]:
    """Small files share a transaction, which is opened only once they are read.

    After each transaction but the last, yields the sessions that seem complete: no unread file is named after them.
    The latest is never among them, so that one stays stale until the reading has been wound up.
    """
    total = sum(map(backlog, work))
    projects = ProjectFinder()
    waiting: list[Piece] = []
    unread = Counter(log.session_id for log, _ in work)
    begun: set[str] = set()
    done = stored = 0
    for job, pieces in read_all(work):
        for piece in screen.admit(job[0], _reported(job, pieces, report)):
            waiting.append(piece)
            done += piece.length
            if done - stored >= PIECE_BYTES:
                store(waiting, projects)
                if ids := [each.batch.session.id for each in waiting if each.batch.session.id]:
                    begun.update(ids)
                    complete = {each for each in begun if not unread[each]} - {ids[-1]}
                    begun -= complete
                    yield complete
                waiting, stored = [], done
            progress("Reading transcripts", min(done, total), total)
        unread[job[0].session_id] -= 1
    store(waiting, projects)


def _problem(error: Exception) -> str:
    """Any other error's words could quote the file."""
    if isinstance(error, OSError):
        return str(error.strerror)
    return str(error) if isinstance(error, UnknownShape) else type(error).__name__


def _reported(job: Job, pieces: Iterable[Piece], report: IngestReport) -> Iterator[Piece]:
    transcript, bookmark = job
    skipped, ends_unread = 0, False
    try:
        for piece in pieces:
            bookmark, ends_unread = piece.bookmark, piece.batch.ends_unread
            skipped += piece.skipped_lines
            yield piece
        report.files += 1
        if ends_unread:
            raise UnknownShape
    except Exception as error:  # One bad file never stops the rest; it is tried again next time.
        problem = _problem(error)
        if isinstance(transcript, Log):
            report.warn_once(client_name(transcript.client), f"{transcript.path}: {problem}")
        else:
            report.warnings.append(f"Cannot read {transcript.path}: {problem}.")
        yield Piece(Batch(SessionFacts()), replace(bookmark, size=-1, error=problem))
    if skipped:
        report.skipped_lines += skipped
        report.warnings.append(
            f"Skipped {skipped} {'line' if skipped == 1 else 'lines'} of {transcript.path}: "
            f"not JSON records in UTF-8, or longer than {MAX_LINE // 2**20} MB."
        )
