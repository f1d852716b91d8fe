"""Which observations a report covers."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.db.models.expressions import RawSQL

from ingest.errors import UserError
from ingest.models import Project, Session, Tally
from ingest.projects import find_project
from ingest.tallies import QUARTER

Row = TypeVar("Row", bound=Model)

FOREVER = 2**62  # A record dated in the future is an anomaly, but it still counts.


@dataclass(frozen=True)
class Scope:
    project: Project | None = None
    since: int = 0
    until: int = FOREVER  # The last moment covered.

    def rows(self, model: type[Row]) -> QuerySet[Row]:
        """Those of a table that has a `session` and an `at`."""
        return model._default_manager.filter(self._in_sessions, at__range=(self.since, self.until))

    def tallies(self) -> QuerySet[Tally]:
        return Tally.objects.filter(self._in_sessions, at__range=(self.since - self.since % QUARTER, self.until))

    @cached_property
    def _in_sessions(self) -> Q:
        """Settled once, as the shorter of two lists. A join would look up a session for every row."""
        everything = Session.objects.all()
        if not self.project:
            return _except(everything.unlisted())
        own = everything.filter(project=self.project)
        if 2 * own.count() < everything.count():
            return _among(_ids(own.listed()))
        return _except(everything.unlisted() | everything.exclude(project=self.project))


def project_or_folder(text: str | None) -> Project | None:
    """A folder without sessions is a project with nothing to report, as it is in its first session."""
    try:
        return None if text is None else find_project(text)
    except UserError:
        if not text or not (folder := Path(os.path.expanduser(text)).resolve()).is_dir():
            raise
        return Project(id=0, path=str(folder), name=folder.name)


def _except(sessions: QuerySet[Session]) -> Q:
    return ~_among(ids) if (ids := _ids(sessions)) else Q()


def _ids(sessions: QuerySet[Session]) -> list[str]:
    return list(sessions.values_list("id", flat=True))


def _among(ids: list[str]) -> Q:
    return Q(session__in=RawSQL("SELECT value FROM json_each(%s)", [json.dumps(ids)]))
