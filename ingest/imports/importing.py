"""Storing what another tool recorded, unless a transcript tells the same."""

from pathlib import Path

from django.db import transaction

from ingest.batch import Batch
from ingest.config import Config
from ingest.imports.auto_skill import read_database
from ingest.imports.formats import Format, format_of
from ingest.imports.haul import Haul
from ingest.imports.overlap import drop_overlap
from ingest.imports.rows import read_row_file
from ingest.models import Call, Session, Turn
from ingest.privacy.erasing import owners
from ingest.privacy.loss import among
from ingest.privacy.screen import Screen
from ingest.progress import IngestReport
from ingest.projects import ProjectFinder
from ingest.store import store_batch
from ingest.vocabulary import Origin, Outcome

_LINES_NAMED = 5


def import_file(path: Path, config: Config, report: IngestReport) -> None:
    haul = read_database(path) if format_of(path) == Format.DATABASE else read_row_file(path)
    projects = ProjectFinder()
    screen = Screen(config)
    roots = {batch.session.cwd: projects.root(batch.session.cwd) for batch in haul.batches.values()}
    transcribed = set(Session.objects.filter(origin=Origin.TRANSCRIPT).values_list("id", flat=True))
    for session, batch in haul.batches.items():
        with transaction.atomic():
            if session not in transcribed and screen.admits(batch) and _is_news(batch, haul):
                _store(batch, haul, projects.project_id(roots[batch.session.cwd]))
    drop_overlap()
    report.files += 1
    for reason, lines in haul.skipped.items():
        report.skipped_lines += len(lines)
        report.warnings.append(_skipped(path, reason, lines))


def _is_news(batch: Batch, haul: Haul) -> bool:
    keys = {row.key for row in (*batch.turns, *batch.events, *batch.calls.values())}
    ended = [key for key, call in batch.calls.items() if call.outcome != Outcome.PENDING]
    return (
        keys != owners(keys).keys()
        or Call.objects.filter(key__in=among(ended), outcome=Outcome.PENDING).exists()
        or _has_later_summary(batch.session.id, haul)
    )


def _has_later_summary(session: str, haul: Haul) -> bool:
    if session not in haul.columns:
        return False
    stored = Session.objects.filter(id=session, summary__imported=True)
    return not stored.filter(ended_at__gte=haul.columns[session]["ended_at"]).exists()


def _store(batch: Batch, haul: Haul, project_id: int) -> None:
    session = batch.session.id
    columns = haul.columns[session] if _has_later_summary(session, haul) else {}
    store_batch(batch, project_id)
    Session.objects.filter(id=session).update(origin=Origin.IMPORT, **columns)
    for turn in batch.turns:
        if turn.key in haul.corrections:
            Turn.objects.filter(key=turn.key).update(**haul.corrections[turn.key])


def _skipped(path: Path, reason: str, lines: list[int]) -> str:
    named = ", ".join(map(str, lines[:_LINES_NAMED])) + (", …" if len(lines) > _LINES_NAMED else "")
    noun = "line" if len(lines) == 1 else "lines"
    return f"Skipped {len(lines)} {noun} of {path} with {reason}: {noun} {named}."
