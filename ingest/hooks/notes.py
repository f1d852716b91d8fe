"""What the hook's notes say, and what is done about them."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pydantic
from django.db import transaction

from ingest.analysis.lifecycle import START_SOURCES
from ingest.models import HookReport
from ingest.privacy.forgetting import opt_out
from ingest.privacy.tombstones import buried_sessions
from ingest.transcripts.files import Transcript, find_transcripts


class Note(pydantic.BaseModel):
    at: int
    session_id: str
    hook_event_name: str = ""
    transcript_path: str = ""
    source: str = ""
    reason: str = ""
    opt_out: bool = False


def take_notes(files: Sequence[Path], *, observing: bool) -> list[Transcript]:
    """Act on the notes, oldest first, and return the transcripts that they name. Doing it twice is harmless."""
    notes = [note for file in files if (note := read_note(file))]
    own_since: dict[str, int] = {}
    for note in notes:
        if note.opt_out:
            own_since.setdefault(note.session_id, note.at if note.source == "fork" else 0)
    if own_since:
        opt_out(own_since)
    forgotten = buried_sessions(note.session_id for note in notes)
    with transaction.atomic():
        for note in notes:
            if observing and note.session_id not in forgotten:
                _keep_report(note)
    paths = {note.transcript_path for note in notes if observing}
    return [found for path in paths for found in _transcripts(Path(path))]


def read_note(file: Path) -> Note | None:
    with suppress(pydantic.ValidationError):
        return Note.model_validate_json(file.read_bytes())
    with suppress(ValueError):  # An opt-out that had no room for more than its name.
        nanoseconds, _, source, session = file.stem.split("-")
        at = int(nanoseconds) // 1_000_000
        return Note(at=at, session_id=bytes.fromhex(session).decode(), source=source, opt_out=True)
    return None


def _keep_report(note: Note) -> None:
    """A session can start and end many times. Its first start and its last end count."""
    reports = HookReport.objects.filter(session_id=note.session_id)
    if note.hook_event_name == "SessionStart" and note.source in START_SOURCES:
        HookReport.objects.get_or_create(session_id=note.session_id, defaults={"at": note.at})
        reports.filter(source="").update(source=note.source)
    elif note.hook_event_name == "SessionEnd" and note.reason.isidentifier():
        HookReport.objects.get_or_create(session_id=note.session_id, defaults={"at": note.at})
        reports.update(reason=note.reason[:50])


def _transcripts(path: Path) -> list[Transcript]:
    """The client may have had another config folder than this process has."""
    with suppress(OSError, ValueError):
        if path.suffix == ".jsonl" and path.is_absolute() and path.is_file():
            path = path.resolve()
            return [Transcript.at(path), *find_transcripts(path.with_suffix(""), lambda error: None)]
    return []
