"""Putting sessions into projects, and the user's say in that."""

import os

from django.db import transaction

from ingest.errors import UserError
from ingest.models import Project, Session
from ingest.repositories import is_home, is_inside, repository_root, slashed

_LONGEST_NAME = 100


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
            name = slashed(root).rpartition("/")[2] or root or "Unknown folder"
            project, _ = Project.objects.get_or_create(path=root, defaults={"name": name})
            self._ids[root] = project.merged_into_id or project.id
        return self._ids[root]


def fold_subfolders() -> None:
    """Where git cannot be asked, a folder joins the project above it, if that one was a repository.

    A branch name in its sessions shows that it was. Without one it may be a plain folder of unrelated projects.
    """
    projects = list(Project.objects.filter(merged_into=None).order_by("path"))
    on_a_branch = Session.objects.exclude(branch__in=("", "HEAD")).values_list("project_id", flat=True)
    repositories = set(on_a_branch.distinct())
    parents = [each for each in projects if each.id in repositories and each.path and not is_home(each.path)]
    for project in projects:
        above = [each for each in parents if each != project and is_inside(project.path, each.path)]
        if above and not (project.excluded or project.separate) and not os.path.isdir(project.path):
            merge_projects(project, into=above[0])


def merge_projects(project: Project, *, into: Project) -> None:
    into = into.merged_into or into
    if project == into:
        raise UserError("A project cannot be merged into itself.")
    with transaction.atomic():
        Project.objects.filter(merged_into=project).update(merged_into=into)
        Project.objects.filter(id=project.id).update(merged_into=into)
        # Everything that points at a project follows it, in the layers above too.
        for relation in Project._meta.related_objects:
            model, name = relation.field.model, relation.field.name
            if model not in (Project, Session):
                model._default_manager.filter(**{name: project}).update(**{name: into})
        Session.objects.filter(project=project).update(project=into, stale=True)


def rename_project(project: Project, name: str) -> None:
    if not (name := " ".join(name.split())) or len(name) > _LONGEST_NAME:
        raise UserError(f"A project's name has from 1 to {_LONGEST_NAME} characters.")
    Project.objects.filter(id=project.id).update(name=name)


def separate_project(project: Project) -> None:
    """Undo a merge: the sessions that began in its folder, or in one of its worktrees, go back to it."""
    finder = ProjectFinder()
    sessions = Session.objects.filter(project_id=project.merged_into_id or project.id)
    folders = [cwd for cwd in set(sessions.values_list("cwd", flat=True)) if finder.root(cwd) == project.path]
    with transaction.atomic():
        sessions.filter(cwd__in=folders).update(project=project, stale=True)
        Project.objects.filter(id=project.id).update(merged_into=None, separate=True)


def find_project(path: str) -> Project:
    """The project that a user means by a path: its folder, one inside it, a worktree, or its name."""
    projects = list(Project.objects.select_related("merged_into").order_by("-path"))
    folders = [path, os.path.abspath(os.path.expanduser(path))]
    roots = [slashed(root) for folder in folders for root in (folder, repository_root(folder))]
    matches = (
        [each for each in projects if slashed(each.path) in roots]
        or [each for each in projects if each.name == path]
        or [each for each in projects if not is_home(each.path) and any(is_inside(r, each.path) for r in roots)]
    )
    if not matches:
        raise UserError(f"No sessions are stored for the project {path}.")
    return matches[0].merged_into or matches[0]
