"""Projects that are not observed. `exclude_projects` in the settings is the one list of them.

Pages and miners ask only whether a session's project is excluded. So a stored session that touched an excluded folder,
while its project is not excluded, is *parked* in a project that is, until the folder is included again. So is
a session of an agent that is switched off.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from django.db import transaction

from ingest.clients import client_name, opening_of
from ingest.clients.logs import Log, Readable
from ingest.clues import CLUE
from ingest.config import Config
from ingest.models import Project, Session, Source
from ingest.privacy.folders import Folders, has_wildcard, on_disk
from ingest.privacy.loss import among
from ingest.projects import ProjectFinder, drop_if_unused, hand_over, move_sessions
from ingest.repositories import is_inside, slashed
from ingest.sources import every_log

AGENT_SHELTER = "agent:"  # With an agent's id, the path of the project that hides its sessions.


def is_excluded(path: str, folders: Iterable[str]) -> bool:
    return bool(Folders(folders).around(path))


def hidden_among(session_ids: Iterable[str]) -> set[str]:
    return set(Session.objects.filter(id__in=among(session_ids), project__excluded=True).values_list("id", flat=True))


def excluded_folders(config: Config) -> list[str]:
    """Those in the settings, what their wildcards stand for, and those that were merged into one of them."""
    if not config.exclude_projects:
        return []
    found = [folder for entry in config.exclude_projects if has_wildcard(entry) for folder in on_disk(entry)]
    merged = Project.objects.filter(merged_into__excluded=True).exclude(path="")
    return [*config.exclude_projects, *found, *merged.values_list("path", flat=True)]


def idle_entries(entries: Iterable[str], config: Config) -> list[str]:
    """Those that match no folder here and no session, as a mistyped one does."""
    if not (absent := [entry for entry in entries if not on_disk(entry)]):
        return []
    known = known_folders(config)
    return [entry for entry in absent if not any(map(Folders([entry]).around, known))]


def idle_warning(entry: str) -> str:
    return f"The excluded folder {entry} matches no folder on this machine and no session, so it keeps nothing out."


def known_folders(config: Config) -> set[str]:
    """Where sessions began, stored or not. Claude Code keeps those of one folder together, so one speaks for all."""
    together: dict[Path, list[Readable]] = defaultdict(list)
    read = set(Source.objects.values_list("path", flat=True))
    for each in every_log(config):
        if not each.agent and each.name not in read:
            together[each.path if isinstance(each, Log) else each.path.parent].append(each)
    launched = (next(filter(None, (opening_of(log).folder for log in logs)), "") for logs in together.values())
    stored = (*Project.objects.values_list("path", flat=True), *Session.objects.values_list("cwd", flat=True))
    return {*launched, *stored} - {""}


def mirror_exclusions(config: Config) -> None:
    """Hide what is already stored of excluded folders, and show again what no longer is."""
    entries = Folders(config.exclude_projects)
    finder = ProjectFinder()
    shelters = {f"{AGENT_SHELTER}{client}": client for client in config.disabled_agents}
    for project in Project.objects.all() if entries else Project.objects.filter(excluded=True):
        if project.excluded != (excluded := project.path in shelters or bool(entries.around(project.path))):
            _switch(project, excluded, finder)
    for path, client in shelters.items():
        _park_agent(client, path)
    if entries:
        _park(Folders(excluded_folders(config)), finder)


def _switch(project: Project, excluded: bool, finder: ProjectFinder) -> None:
    """What is included again goes home. Whatever has another reason to be hidden is parked anew."""
    parked = Session.objects.filter(project=project, parked=True).values_list("id", "cwd")
    homes = defaultdict(list)
    for session, cwd in () if excluded else parked:
        homes[finder.project_id(finder.root(cwd))].append(session)
    with transaction.atomic():
        Project.objects.filter(id=project.id).update(excluded=excluded)
        for home, sessions in homes.items():
            move_sessions(sessions, project, Project.objects.get(id=home))
        if project.merged_into and not excluded:
            hand_over(project, project.merged_into)
        elif homes:
            drop_if_unused(project)


def _park(excluded: Folders, finder: ProjectFinder) -> None:
    """Git is asked only about a worktree elsewhere, and only where an excluded project was merged in."""
    mixed = set(Project.objects.filter(excluded=True).values_list("merged_into", flat=True))
    shown = Session.objects.filter(project__excluded=False)
    moves = defaultdict(list)
    for session, project, path, cwd, visited in shown.values_list("id", "project", "project__path", "cwd", "visited"):
        roots = [finder.root(cwd)] if project in mixed and not is_inside(cwd, path) else []
        if touched := next(filter(excluded.around, (cwd, *visited, *roots)), ""):
            moves[project, touched].append(session)
    for (project, touched), sessions in moves.items():
        with transaction.atomic():
            folder = excluded.around(touched)
            shelter = _shelter(folder if touched.startswith(CLUE) else touched, folder)
            move_sessions(sessions, Project.objects.get(id=project), shelter, parked=True)


def _park_agent(client: str, path: str) -> None:
    moves = defaultdict(list)
    for session, project in Session.objects.filter(client=client, project__excluded=False).values_list("id", "project"):
        moves[project].append(session)
    for project, sessions in moves.items():
        with transaction.atomic():
            defaults = {"name": client_name(client), "excluded": True}
            shelter, _ = Project.objects.get_or_create(path=path, defaults=defaults)
            move_sessions(sessions, Project.objects.get(id=project), shelter, parked=True)


def _shelter(touched: str, folder: str) -> Project:
    """The excluded project that the folder is in, or else a new one."""
    for project in Project.objects.filter(excluded=True).order_by("-path"):
        if is_inside(touched, project.path):
            return project
    for project in Project.objects.filter(merged_into__excluded=True).select_related("merged_into"):
        if project.merged_into and is_inside(touched, project.path):
            return project.merged_into
    name = slashed(folder).rpartition("/")[2] or folder
    return Project.objects.update_or_create(
        path=folder, defaults={"excluded": True}, create_defaults={"name": name, "excluded": True}
    )[0]
