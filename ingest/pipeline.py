"""Ingestion from end to end."""

from collections.abc import Sequence
from pathlib import Path

from ingest.batch import Bookmark
from ingest.errors import UserError
from ingest.folders import config_folder
from ingest.lock import ingest_lock
from ingest.models import Session
from ingest.progress import IngestReport, Progress, no_progress
from ingest.store import load_bookmarks
from ingest.transcripts.files import READER_VERSION, Transcript, find_transcripts


def ingest(paths: Sequence[Path] = (), progress: Progress = no_progress) -> IngestReport:
    """Read what is new in the config folder, or in the named folders and files.

    The reader and the analysis are imported only when there is work for them: most runs find none.
    """
    report = IngestReport()
    with ingest_lock():
        if work := _changed(_transcripts(paths, report)):
            from ingest.reading import read_transcripts

            read_transcripts(work, report, progress)
        if stale := set(Session.objects.filter(stale=True).values_list("id", flat=True)):
            from ingest.analysis.anomalies import anomaly_warnings
            from ingest.digest import digest

            for report.sessions, total in digest():
                progress("Analysing sessions", report.sessions, total)
            report.warnings += anomaly_warnings(stale)
    return report


def _transcripts(paths: Sequence[Path], report: IngestReport) -> list[Transcript]:
    if not paths:
        projects = config_folder() / "projects"
        return find_transcripts(projects.resolve(), report.warn_unreadable) if projects.is_dir() else []
    found = []
    for path in paths:
        if path.is_dir():
            found += find_transcripts(path.resolve(), report.warn_unreadable)
        elif path.is_file():
            found.append(Transcript.at(path.resolve()))
        else:
            raise UserError(f"There is no file or folder at {path}.")
    return list(dict.fromkeys(found))


def _changed(transcripts: list[Transcript]) -> list[tuple[Transcript, Bookmark]]:
    bookmarks = load_bookmarks()
    work = []
    for transcript in transcripts:
        mark = bookmarks.get(path := str(transcript.path)) or Bookmark(path)
        unchanged = (mark.size, mark.modified_ns) == (transcript.size, transcript.modified_ns)
        if not unchanged or mark.reader_version < READER_VERSION:
            work.append((transcript, mark))
    return work
