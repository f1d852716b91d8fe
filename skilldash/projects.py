"""Telling projects apart when they have the same name."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import TypeVar

from django.db.models import Count

from ingest.models import Project

Key = TypeVar("Key", int, str)


def labels(projects: Iterable[Project]) -> dict[int, str]:
    """Each one's name, by id. Namesakes get the nearest folders that set them apart: `cli (acme)`, `cli (tools)`."""
    return _labels((project.id, project.name, project.path) for project in projects)


def folder_labels(folders: Iterable[str]) -> dict[str, str]:
    """The same, for projects that are known only by their folders."""
    return _labels((folder, PureWindowsPath(folder).name or folder, folder) for folder in set(folders))


def namesake_labels() -> dict[int, str]:
    """Of the projects that share a name with another. Any other project's label is its name."""
    projects = Project.objects.filter(merged_into=None)
    shared = projects.values("name").annotate(count=Count("id")).filter(count__gt=1).values("name")
    return labels(projects.filter(name__in=shared))


def _labels(projects: Iterable[tuple[Key, str, str]]) -> dict[Key, str]:
    by_name = defaultdict[str, dict[Key, str]](dict)
    for key, name, path in projects:
        by_name[name][key] = path
    return {
        key: f"{name} ({_telling_part(name, path, paths.values())})" if len(paths) > 1 else name
        for name, paths in by_name.items()
        for key, path in paths.items()
    }


def _telling_part(name: str, path: str, paths: Iterable[str]) -> str:
    own, others = _folders(name, path), [_folders(name, other) for other in paths if other != path]
    ends = (own[-length:] for length in range(1, len(own) + 1))
    end = next((end for end in ends if all(other[-len(end) :] != end for other in others)), None)
    return "/".join(end) if end else path or "no folder"


def _folders(name: str, path: str) -> list[str]:
    folders = [folder for folder in path.replace("\\", "/").split("/") if folder]
    return folders[:-1] if folders[-1:] == [name] else folders
