"""Forgetting at the user's request, from the command and from the Settings page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Q

from detection.forgetting import cited_sessions
from detection.models import Proposal
from detection.refresh import refresh
from ingest import clock, sources
from ingest.config import load_config
from ingest.errors import UserError
from ingest.lock import ingest_lock
from ingest.models import HookReport, Project, Session
from ingest.pipeline import ingest
from ingest.privacy.forgetting import forget_before, forget_sessions
from ingest.privacy.loss import Loss
from ingest.privacy.reach import project_reach, session_in
from ingest.privacy.scrubbing import empty_write_ahead_log, require_sound
from ingest.privacy.tombstones import buried_sessions, buried_since
from ingest.progress import Progress, no_progress
from skilldash.asking.runs import settle_abandoned
from skilldash.backups import keep_backup
from skilldash.management.options import parse_date
from skilldash.models import Change
from skilldash.usage.wording import counted

_SHORTEST_PREFIX = 8
_DRAFTED = (Change.Kind.NEW, Change.Kind.RULE, Change.Kind.REFINEMENT, Change.Kind.GUARD)


@dataclass(frozen=True)
class Selection:
    """Exactly one of these is set."""

    session: str = ""
    project: str = ""
    before: int | None = None
    everything: bool = False


@dataclass
class Forgetting:
    """What a selection comes to."""

    sessions: set[str]  # Some are known only from a proposal or from a transcript that was never read.
    stored: int = 0
    shortened: int = 0  # Sessions that went on past the date, and keep their later part.
    kept_files: list[str] = field(default_factory=list)  # Accepted files that were drafted from them.
    unstored: int = 0  # Excluded, pruned or not yet read.


def select(options: Mapping[str, Any]) -> Selection:
    """From the command's options or the page's query, which have the same names."""
    session, project, before, everything = (options.get(name) or "" for name in ("session", "project", "before", "all"))
    if sum(map(bool, (session, project, before, everything))) != 1:
        raise UserError("Say what to forget with one of --session ID, --project PATH, --before DATE and --all.")
    # What happens from now on stays observable, whatever the date.
    cutoff = min(parse_date(before, "--before"), clock.now()) if before else None
    return Selection(session.strip(), project, cutoff, bool(everything))


def survey(selection: Selection) -> Forgetting:
    sessions, shortened = _sessions(selection), set[str]()
    if selection.before is not None:
        going_on = Session.objects.filter(started_at__lt=selection.before, ended_at__gte=selection.before)
        shortened = set(going_on.values_list("id", flat=True))
    written = Change.objects.filter(state=Change.State.WRITTEN, proposal__in=_citing(sessions | shortened))
    stored = sessions.intersection(Session.objects.listed().values_list("id", flat=True))
    hidden = sessions.intersection(Session.objects.filter(project__excluded=True).values_list("id", flat=True))
    unstored = sessions.difference(Session.objects.values_list("id", flat=True), buried_sessions(sessions))
    paths = sorted({change.path for change in written})
    return Forgetting(sessions, len(stored | hidden), len(shortened), paths, len(unstored))


def forget(selection: Selection, progress: Progress = no_progress) -> Forgetting:
    """What is new is read first: it is to be forgotten too, and forks have to be told from their originals."""
    settle_abandoned()  # A call that was killed has left its brief on the disk.
    with ingest_lock():
        require_sound()
        ingest(progress=progress)
        found = survey(selection)
        with transaction.atomic():
            if selection.before is None:
                forget_sessions(found.sessions)
            else:
                forget_before(selection.before, found.sessions)
            if selection.everything:
                HookReport.objects.all().delete()
                Project.objects.all().delete()
        ingest(progress=progress)
        refresh(clock.now(), progress)
        empty_write_ahead_log()  # The refresh has replaced drafts that were shaped by what is forgotten.
        keep_backup(clock.now())
    return found


def forget_undone_changes(loss: Loss) -> None:
    """The journal keeps its copies of files that are in place, which are the user's own. Undone drafts go."""
    undone = Change.objects.filter(state=Change.State.UNDONE)
    undone.filter(Q(proposal__in=_citing(loss.sessions | loss.trimmed)) | Q(proposal=None, kind__in=_DRAFTED)).delete()


def _citing(sessions: set[str] | frozenset[str]) -> list[str]:
    return [id for id, cited in Proposal.objects.values_list("id", "session_ids") if sessions.intersection(cited)]


def _sessions(selection: Selection) -> set[str]:
    stored = Session.objects.values_list("id", flat=True)
    if selection.before is not None:
        pruned = cited_sessions(Proposal.objects.filter(first_seen__lt=selection.before)).difference(stored)
        return pruned.union(stored.filter(ended_at__lt=selection.before))
    if selection.project:
        projects, sessions = project_reach(selection.project, load_config())
        return sessions | cited_sessions(Proposal.objects.filter(project__in=projects)).difference(stored)
    unread = sources.every_log(load_config())
    known = {*stored, *cited_sessions(Proposal.objects.all()), *map(session_in, unread)} - {""}
    return known if selection.everything else {_one_session(selection.session, known)}


def _one_session(wanted: str, known: set[str]) -> str:
    if wanted in known or buried_since(wanted) is not None:
        return wanted
    matches = [session for session in known if session.startswith(wanted) and len(wanted) >= _SHORTEST_PREFIX]
    if len(matches) > 1:
        raise UserError(f"{len(matches)} sessions have an id that starts with {wanted}; give more of it.")
    if not matches:
        raise UserError(f"There is no session {wanted}; `skilldash sessions` lists their ids.")
    return matches[0]


def outcome_of(found: Forgetting) -> str:
    shortened = f", and the earlier part of {found.shortened} more" if found.shortened else ""
    unstored = f" {counted(found.unstored, 'session')} not stored now will never be read." if found.unstored else ""
    return f"Forgot {counted(found.stored, 'session')}{shortened}.{unstored}"
