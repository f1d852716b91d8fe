"""Telling projects apart when they have the same name."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Count

from ingest.models import Project


def labels(projects: Iterable[Project]) -> dict[int, str]:
    """Each one's name, by id. Namesakes get the nearest folders that set them apart: `cli (acme)`, `cli (tools)`."""
    by_name = defaultdict[str, dict[int, str]](dict)
    for project in projects:
        by_name[project.name][project.id] = project.path
    return {
        id: f"{name} ({_telling_part(name, path, paths.values())})" if len(paths) > 1 else name
        for name, paths in by_name.items()
        for id, path in paths.items()
    }


def namesake_labels() -> dict[int, str]:
    """Of the projects that share a name with another. Any other project's label is its name."""
    projects = Project.objects.filter(merged_into=None)
    shared = projects.values("name").annotate(count=Count("id")).filter(count__gt=1).values("name")
    return labels(projects.filter(name__in=shared))


def _telling_part(name: str, path: str, paths: Iterable[str]) -> str:
    own, others = _folders(name, path), [_folders(name, other) for other in paths if other != path]
    ends = (own[-length:] for length in range(1, len(own) + 1))
    end = next((end for end in ends if all(other[-len(end) :] != end for other in others)), None)
    return "/".join(end) if end else path or "no folder"


def _folders(name: str, path: str) -> list[str]:
    folders = [folder for folder in path.replace("\\", "/").split("/") if folder]
    return folders[:-1] if folders[-1:] == [name] else folders
