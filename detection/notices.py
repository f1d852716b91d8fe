"""Preparing the line that the hook shows when a session starts, so that the hook need open no database."""

import json
import os
import threading
from collections import defaultdict
from contextlib import suppress

from detection.models import Proposal
from ingest.config import load_config
from ingest.errors import UserError
from ingest.folders import data_folder, private_folder
from ingest.hooks.notice import FILE, FOLDER
from ingest.models import Project, Session
from ingest.repositories import is_home, slashed


def write_notices() -> None:
    """Call it whenever the pending candidates may have changed. Nothing is worth failing for a notice."""
    with suppress(OSError, UserError):
        _write()


def _write() -> None:
    sessions = load_config().high_confidence_sessions
    lines = {project: _line(count, sessions) for project, count in _counts(sessions).items()}
    if not lines:
        (data_folder() / FOLDER / FILE).unlink(missing_ok=True)
        return
    # Projects with nothing to announce are listed too, lest one be taken for part of the project above it.
    notices = {key: [project, lines.get(project, "")] for key, project in _folders(set(lines)).items()}
    draft = private_folder(FOLDER) / f"{os.getpid()}-{threading.get_ident()}.part"
    draft.write_text(json.dumps(notices), encoding="ascii")
    draft.replace(draft.with_name(FILE))


def _counts(sessions: int) -> dict[int, int]:
    """A user-level candidate counts for each project that it was seen in."""
    waiting = Proposal.objects.in_sight().filter(
        kind__in=(Proposal.Kind.CANDIDATE, Proposal.Kind.GUARD), state=Proposal.State.PENDING, occurrences__gte=sessions
    )
    counts: dict[int, int] = defaultdict(int)
    for project, evidence in waiting.values_list("project_id", "session_ids"):
        seen_in = Session.objects.listed().filter(id__in=evidence).values_list("project_id", flat=True)
        for each in {project} if project else set(seen_in):
            counts[each] += 1
    return counts


def _line(count: int, sessions: int) -> str:
    subject, them = ("1 suggestion", "it") if count == 1 else (f"{count} suggestions", "them")
    return f"skilldash: {subject} for this project, seen in {sessions}+ sessions. Run `skilldash` to review {them}."


def _folders(announced: set[int]) -> dict[str, int]:
    """Worktrees can lie anywhere, so the folders that sessions began in are listed as well."""
    folders = dict(Session.objects.filter(project__in=announced).values_list("cwd", "project_id").distinct())
    folders |= {project.path: project.merged_into_id or project.id for project in Project.objects.all()}
    return {slashed(path) + ("" if is_home(path) else "/"): project for path, project in folders.items() if path}
