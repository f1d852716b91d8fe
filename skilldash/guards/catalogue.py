"""The guards on this machine, and what each has done."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from detection.guards.calls import matched_calls
from ingest.errors import UserError
from ingest.guards.hook import stop_notice
from ingest.guards.installed import InstalledGuard, guards_in
from ingest.models import Call, Project, Session
from ingest.vocabulary import ENDED, Outcome, Tool
from skilldash.guards.health import defect_of, guard_changes, names_guard
from skilldash.models import Change


@dataclass(frozen=True)
class Row:
    installed: InstalledGuard
    defect: str
    proposal_id: str
    stopped: int
    last_stop: tuple[str, int] | None  # Its session and time.
    ran: int  # Matching calls that went ahead since it was installed.


def journalled_folders() -> set[str]:
    """`--to` can name a folder that is no project, and forgetting can remove one."""
    written = Change.objects.filter(kind=Change.Kind.GUARD, state=Change.State.WRITTEN)
    return set(written.values_list("folder", flat=True))


def installed_guards() -> list[InstalledGuard]:
    found = []
    for folder in sorted(journalled_folders().union(Project.objects.values_list("path", flat=True))):
        with suppress(UserError, OSError, ValueError):  # `doctor` reports settings that cannot be read.
            found += guards_in(Path(folder)) if os.path.isabs(folder) else []
    return found


def rows(proposal_id: str = "") -> list[Row]:
    """Without those of excluded projects."""
    guards = installed_guards()
    projects = Project.objects.in_bulk([str(each.project) for each in guards], field_name="path")
    found = []
    for installed in guards:
        project, change = projects.get(str(installed.project)), _installation(installed)
        if not (project and project.excluded) and proposal_id in ("", change and change.proposal_id):
            found.append(_row(installed, project, change))
    return found


def working_proposals() -> set[str]:
    """The accepted ones whose guard has not been removed."""
    changes = (_installation(each) for each in installed_guards() if each.entries)
    return {change.proposal_id for change in changes if change and change.proposal_id}


def _installation(installed: InstalledGuard) -> Change | None:
    for change in guard_changes().filter(folder=str(installed.project)).exclude(proposal=None):
        if names_guard(change.after, installed) and not names_guard(change.before, installed):
            return change
    return None


def _row(installed: InstalledGuard, project: Project | None, change: Change | None) -> Row:
    ids = [project.merged_into_id or project.id] if project else []
    denied = Call.objects.filter(
        session__in=Session.objects.listed().filter(project__in=ids), tool=Tool.SHELL, outcome=Outcome.DENIED
    )
    stops = denied.filter(output__contains=stop_notice(installed.name)).order_by("at")
    calls = matched_calls(installed.guard.matcher, ids) if installed.guard and change else []
    ran = sum(each.outcome in ENDED for each in calls if change and each.at > change.at)
    proposal_id = change.proposal_id if change else ""
    last = stops.values_list("session_id", "at").last()
    return Row(installed, defect_of(installed), proposal_id or "", stops.count(), last, ran)
