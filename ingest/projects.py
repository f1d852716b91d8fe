"""Putting sessions into projects, and the user's say in that."""

import os

from django.db import transaction

from ingest.errors import UserError
from ingest.models import Project, Session
from ingest.repositories import is_home, is_inside, project_name, repository_root, slashed
from ingest.secrets.paths import masked_path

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
            project, _ = Project.objects.get_or_create(path=root, defaults={"name": project_name(root)})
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
        raise UserError(f"No sessions are stored for the project {path}.")
    if len(found) > 1:
        paths = ", ".join(sorted(each.path for each in found))
        raise UserError(f"{len(found)} projects are named {path}; give the folder of one: {paths}.")
    return found.pop()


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
