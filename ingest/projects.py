"""Putting sessions into projects, and the user's say in that."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.module_loading import import_string

from ingest.clues import CLUE, clues_to
from ingest.errors import UserError
from ingest.models import Project, Session
from ingest.privacy.loss import among
from ingest.privacy.withheld import reconsider
from ingest.repositories import is_home, is_inside, pooled_under, project_name, repository_root, slashed
from ingest.secrets.paths import masked_path

_LONGEST_NAME = 100


class NoProject(UserError):
    pass


class ProjectFinder:
    """Remembers its answers, for the length of one ingestion."""

    def __init__(self) -> None:
        self._roots: dict[str, str] = {}
        self._ids: dict[str, int] = {}

    def root(self, folder: str) -> str:
        if folder not in self._roots:
            self._roots[folder] = repository_root(folder)
        return self._roots[folder]

    def project_id(self, root: str) -> int:
        if root not in self._ids:
            project, _ = Project.objects.get_or_create(path=root, defaults={"name": project_name(root)})
            self._ids[root] = project.merged_into_id or project.id
        return self._ids[root]


def fold_subfolders() -> None:
    """Where git cannot be asked, a folder joins the project above it, if that one was a repository.

    A branch name in its sessions shows that it was. Without one it may be a plain folder of unrelated projects.
    A worktree that lay elsewhere joins the repository that its path names, if only one has that name.
    """
    projects = list(Project.objects.filter(merged_into=None).order_by("path"))
    on_a_branch = Session.objects.exclude(branch__in=("", "HEAD")).values_list("project_id", flat=True)
    repositories = set(on_a_branch.distinct())
    parents = [each for each in projects if each.id in repositories and each.path and not is_home(each.path)]
    for project in projects:
        above = [each for each in parents if each != project and is_inside(project.path, each.path)]
        homes = above or _named_by(project, parents)
        if homes and not (project.excluded or project.separate) and not os.path.isdir(project.path):
            homes[0].refresh_from_db()  # It may have joined another a moment ago.
            merge_projects(project, into=homes[0])


def follow_clues() -> None:
    """A session with a clue to its folder joins the project that has it, once there is exactly one."""
    with_clues = Session.objects.filter(visited__icontains=CLUE, parked=False, project__separate=False)
    rows = with_clues.values_list("id", "cwd", "project__path", "project_id", "visited")
    lost = [(id, project, clues) for id, cwd, path, project, clues in rows if not path or is_inside(cwd, path)]
    if not lost:
        return
    homes: dict[str, set[int]] = defaultdict(set)
    launched = Session.objects.filter(parked=False).values_list("cwd", "project_id").distinct()
    roots = Project.objects.values_list("path", Coalesce("merged_into", "id"))
    for folder, project in {*launched, *roots}:
        for clue in clues_to(folder):
            homes[clue].add(project)
    for session, project, clues in lost:
        if len(found := {home for clue in clues for home in homes[clue]}) == 1 and project not in found:
            with transaction.atomic():
                move_sessions([session], source := Project.objects.get(id=project), Project.objects.get(id=found.pop()))
                drop_if_unused(source)


def _named_by(worktree: Project, repositories: list[Project]) -> list[Project]:
    if not (name := pooled_under(worktree.path)):
        return []
    named = [each for each in repositories if slashed(each.path).endswith(f"/{name}") and not pooled_under(each.path)]
    return named if len(named) == 1 else []


def merge_projects(project: Project, *, into: Project) -> None:
    """An excluded project keeps its sessions and proposals, out of sight, until it is included again."""
    into = into.merged_into or into
    if project == into:
        raise UserError("A project cannot be merged into itself.")
    stays_apart = project.excluded and not into.excluded
    if stays_apart and project.merged.filter(excluded=False).exists():
        raise UserError(f"Other folders are excluded through {project.name}. Include it, or separate them, first.")
    owners = {
        rows.model._meta.label: {str(key): owner for key, owner in rows.values_list("pk", name)}
        for rows, name in _rows_of(project, into)
    }
    with transaction.atomic():
        Project.objects.filter(merged_into=project).update(merged_into=into)
        Project.objects.filter(id=project.id).update(merged_into=into, before_merge=owners)
        if not stays_apart:
            hand_over(project, into)


def hand_over(project: Project, into: Project) -> None:
    """Everything that points at a project follows it, in the layers above too."""
    for rows, name in _rows_of(project):
        rows.update(**{name: into})
    Session.objects.filter(project=project).update(project=into, parked=False, stale=True)


def move_sessions(sessions: Collection[str], source: Project, target: Project, *, parked: bool = False) -> None:
    """The functions in `settings.FOLLOWERS` then move what was made of them."""
    Session.objects.filter(id__in=among(sessions)).update(project=target, parked=parked, stale=True)
    for follower in settings.FOLLOWERS if source != target else ():
        import_string(follower)(source, target)


def drop_if_unused(project: Project) -> None:
    uses = (project.sessions.all(), project.merged.all(), *(rows for rows, _ in _rows_of(project)))
    if not (project.separate or any(rows.exists() for rows in uses)):
        Project.objects.filter(id=project.id).delete()


def _rows_of(*projects: Project) -> Iterator[tuple[QuerySet[Any], str]]:
    """For each other table that points at projects: the rows of these, and the field."""
    for relation in Project._meta.related_objects:
        model, name = relation.field.model, relation.field.name
        if model not in (Project, Session):
            yield model._default_manager.filter(**{f"{name}__in": projects}), name


def rename_project(project: Project, name: str) -> None:
    if not (name := " ".join(name.split())) or len(name) > _LONGEST_NAME:
        raise UserError(f"A project's name has from 1 to {_LONGEST_NAME} characters.")
    Project.objects.filter(id=project.id).update(name=name)


def separate_project(project: Project) -> None:
    """Undo a merge: the sessions that began in its folder or its worktrees go back, with what was made of them."""
    project.refresh_from_db()
    into, finder = project.merged_into or project, ProjectFinder()
    members = sorted((each.path for each in (into, *into.merged.all())), reverse=True)

    def home(cwd: str) -> str:
        """Git cannot say once the folder is gone."""
        root = finder.root(cwd)
        return root if root in members else next((path for path in members if path and is_inside(root, path)), "")

    sessions = [id for id, cwd in into.sessions.values_list("id", "cwd") if home(cwd) == project.path]
    with transaction.atomic():
        for rows, name in _rows_of(into):
            owners = project.before_merge.get(rows.model._meta.label, {})
            rows.filter(pk__in=among(key for key in owners if owners[key] == project.id)).update(**{name: project})
        move_sessions(sessions, into, project)
        Project.objects.filter(id=project.id).update(merged_into=None, separate=True, before_merge={})
        if into.excluded:
            reconsider()


def find_project(path: str) -> Project:
    """The project that a user means: by its folder, its name, a folder inside it, or a worktree.

    `forget` acts on the answer, so a slip of the hand must find nothing, not the project around the current folder.
    """
    projects = list(Project.objects.select_related("merged_into").order_by("-path"))
    path = masked_path(path)
    folder = os.path.abspath(os.path.expanduser(path))
    matches = (
        [each for each in projects if slashed(each.path) in (slashed(path), slashed(folder))][:1]
        or [each for each in projects if each.name == path]
        or (_holding(folder if os.path.isdir(folder) else path, projects) if path else [])
    )
    found = {each.merged_into or each for each in matches}
    if not found:
        raise NoProject(f"No sessions are stored for the project {path}.")
    if len(found) > 1:
        raise namesakes_error(path, [each.path for each in found])
    return found.pop()


def namesakes_error(name: str, folders: Collection[str]) -> UserError:
    return UserError(f"{len(folders)} projects are named {name}; give the folder of one: {', '.join(sorted(folders))}.")


def _holding(folder: str, projects: list[Project]) -> list[Project]:
    """The innermost project around a folder. One that is gone counts only if a session began in it."""
    if not os.path.isdir(folder):
        began = Session.objects.values_list("cwd", "project_id").distinct()
        ids = {project for cwd, project in began if slashed(cwd) == slashed(folder)}
        return [each for each in projects if each.id in ids][:1]
    root = repository_root(folder)
    if os.path.exists(os.path.join(root, ".git")):
        return [each for each in projects if slashed(each.path) == slashed(root)]
    return [each for each in projects if each.path and not is_home(each.path) and is_inside(root, each.path)][:1]
