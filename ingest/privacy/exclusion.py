"""Projects that are not observed. `exclude_projects` in the settings is the one list of them."""

import os
from collections.abc import Iterable

from ingest.config import Config
from ingest.models import Project
from ingest.repositories import is_inside


def is_excluded(path: str, folders: Iterable[str]) -> bool:
    return any(is_inside(path, spelling) for folder in folders for spelling in _spellings(folder))


def _spellings(folder: str) -> set[str]:
    """The client records the folder behind a link."""
    folder = os.path.expanduser(folder)
    return {folder, os.path.realpath(folder)} if os.path.isabs(folder) else {folder}


def excluded_folders(config: Config) -> list[str]:
    """Those in the settings, and those that were merged into one of them."""
    if not config.exclude_projects:
        return []
    merged = Project.objects.filter(merged_into__excluded=True).exclude(path="")
    return [*config.exclude_projects, *merged.values_list("path", flat=True)]


def mirror_exclusions(config: Config) -> None:
    """Hide what is already stored of excluded projects, and show again what no longer is."""
    projects = Project.objects.all() if config.exclude_projects else Project.objects.filter(excluded=True)
    for project in projects:
        if project.excluded != (excluded := is_excluded(project.path, config.exclude_projects)):
            Project.objects.filter(id=project.id).update(excluded=excluded)
