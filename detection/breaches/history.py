"""What instruction files are checked against, read once for all the files of a page."""

from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from detection.breaches.reminders import Correction, corrections_in
from ingest.installed import Installed
from ingest.models import Project, Session


class Readers(NamedTuple):
    """The sessions that load a file."""

    projects: tuple[int, ...]
    sessions: QuerySet[Session]
    corrections: list[Correction]


class History:
    def __init__(self) -> None:
        self._readers: dict[tuple[tuple[int, ...], tuple[str, ...]], Readers] = {}

    def readers_of(self, item: Installed) -> Readers:
        projects = tuple(id for id, path in self._projects if item.applies_to(path))
        if (key := (projects, tuple(item.clients))) not in self._readers:
            sessions = Session.objects.listed().filter(project__in=projects, client__in=item.clients)
            self._readers[key] = Readers(projects, sessions, corrections_in(sessions))
        return self._readers[key]

    @cached_property
    def _projects(self) -> list[tuple[int, str]]:
        return list(Project.objects.values_list("id", "path"))
