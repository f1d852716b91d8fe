"""Ingestion from end to end.

Each stage is imported only when there is work for it: most runs find none.
"""

from collections.abc import Container, Sequence
from pathlib import Path

from ingest import clock, sources
from ingest.batch import Bookmark
from ingest.clients import client_name
from ingest.clients.logs import Readable
from ingest.config import Config, config_path, load_config
from ingest.errors import UserError
from ingest.hooks.spool import deliver_reports, silenced_hooks, unheeded_opt_out, waiting_notes
from ingest.lock import ingest_lock
from ingest.models import Session
from ingest.privacy.exclusion import idle_entries, idle_warning, mirror_exclusions
from ingest.privacy.loss import among
from ingest.privacy.redacting import redact_stored
from ingest.privacy.retention import held_by_doubt, prune
from ingest.privacy.scrubbing import is_scrub_owed, scrub
from ingest.privacy.tombstones import buried_sessions, is_in_step
from ingest.privacy.trusted_time import note_run
from ingest.privacy.withheld import drop_outdated, withheld_path
from ingest.progress import IngestReport, Progress, no_progress
from ingest.store import load_bookmarks
from ingest.transcripts.files import READER_VERSION
from ingest.vocabulary import Origin

Work = list[tuple[Readable, Bookmark]]


def ingest(
    paths: Sequence[Path] = (), progress: Progress = no_progress, *, only: Container[str] | None = None
) -> IngestReport:
    """Read what is new in the config folders, or in the named folders and files. `only` holds names of logs."""
    report = IngestReport()
    with ingest_lock():
        config = load_config()
        note_run(clock.now())  # Before a session is digested by a clock that may be wrong.
        if not is_in_step():
            from ingest.privacy.forgetting import forget_again

            forget_again()
        found = _find(paths, config, report)
        if only is not None:
            found.transcripts = [each for each in found.transcripts if each.name in only]
        # After the search, so that no transcript found is newer than the opt-out markers read.
        notes = waiting_notes()
        if notes:
            from ingest.hooks.notes import take_notes

            found.transcripts += take_notes(notes, observing=config.enabled)
            found = sources.switched_on(found, config)
        redact_stored()
        mirror_exclusions(config)
        digested = _read(unread(found.transcripts, config), config, report, progress)
        _import(found, config, report)
        if notes or report.files:
            deliver_reports(clock.now())
        for note in notes:
            note.unlink(missing_ok=True)
        _digest(config, report, progress, digested)
        if prune(config, clock.now()):
            _digest(config, IngestReport(), progress, set())
        report.warnings += _privacy_warnings(config, report)
        if is_scrub_owed():
            scrub()
    if found.refusals:
        rest = [f"Other files read: {report.files}.", *report.warnings] if report.files else []
        raise UserError(" ".join(found.refusals + rest))
    return report


def _find(paths: Sequence[Path], config: Config, report: IngestReport) -> sources.Found:
    if not config.enabled:
        report.warnings.append(f"Nothing is read, because `enabled` is false in {config_path()}.")
        return sources.Found()
    if warning := unheeded_opt_out():
        report.warnings.append(warning)
    if not paths:
        return sources.in_config_folders(config, report)
    found = sources.at_paths(paths, report)
    for client in sorted({each.client for each in found.transcripts}.intersection(config.disabled_agents)):
        report.warnings.append(f"{client_name(client)} is switched off in Settings, so its history is not read.")
    return sources.switched_on(found, config)


def _privacy_warnings(config: Config, report: IngestReport) -> list[str]:
    idle = idle_entries(config.exclude_projects, config) if report.sessions else []
    return [*map(idle_warning, idle), *filter(None, [held_by_doubt(config, clock.now())])]


def unread(transcripts: Sequence[Readable], config: Config) -> Work:
    bookmarks = load_bookmarks()
    work = []
    for transcript in sources.in_reading_order(transcripts):
        mark = bookmarks.get(path := transcript.name)
        if not _is_read(transcript, mark) and not _is_read(transcript, bookmarks.get(withheld_path(path, config))):
            work.append((transcript, mark or Bookmark(path)))
    return work


def _is_read(transcript: Readable, mark: Bookmark | None) -> bool:
    if mark is None or mark.reader_version < READER_VERSION:
        return False
    return (mark.size, mark.modified_ns) == (transcript.size, transcript.modified_ns)


def _read(work: Work, config: Config, report: IngestReport, progress: Progress) -> set[str]:
    """Return the sessions that were digested on the way.

    Forgotten sessions come last: what is stored by then shows whether they are originals or forks.
    """
    digested: set[str] = set()
    if not work:
        return digested
    from ingest.privacy.screen import Screen
    from ingest.reading import read_transcripts

    drop_outdated(config)
    has_imports = Session.objects.filter(origin=Origin.IMPORT).exists()
    buried = buried_sessions(transcript.session_id for transcript, _ in work)
    for forgotten in (False, True):
        if part := [job for job in work if (job[0].session_id in buried) == forgotten]:
            for complete in read_transcripts(part, Screen(config), report, progress):
                if complete and not has_imports:  # An import's overlap is found among the stale sessions.
                    from ingest.digest import digest_early

                    digested.update(digest_early(complete))
    if has_imports:
        from ingest.imports.overlap import drop_overlap

        drop_overlap()
    mirror_exclusions(config)
    return digested


def _import(found: sources.Found, config: Config, report: IngestReport) -> None:
    for path in dict.fromkeys(found.imports):
        from ingest.imports.importing import import_file

        try:
            import_file(path, config, report)
        except UserError as error:
            found.refusals.append(str(error))


def _digest(config: Config, report: IngestReport, progress: Progress, digested: set[str]) -> None:
    if stale := set(Session.objects.filter(stale=True).values_list("id", flat=True)):
        from ingest.analysis.anomalies import anomaly_warnings
        from ingest.digest import digest

        for done, total in digest():
            progress("Analysing sessions", done, total)
        report.sessions = len(changed := stale | digested)
        report.warnings += anomaly_warnings(changed)
        folders = Session.objects.listed().filter(id__in=among(changed)).values_list("cwd", flat=True)
        report.warnings += [each for each in silenced_hooks(folders).values() if each not in report.warnings]
        mirror_exclusions(config)
