"""Which observations a report covers."""

import os
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from django.db.models import Model, Q, QuerySet

from ingest.clients import CLIENTS
from ingest.errors import UserError
from ingest.models import Project, Session, Tally
from ingest.privacy.loss import among
from ingest.projects import find_project
from ingest.tallies import QUARTER
from ingest.vocabulary import CLAUDE_CODE
from skilldash.usage.columns import columns
from skilldash.usage.versions import stored_version

Row = TypeVar("Row", bound=Model)
Owner = tuple[int, str, str]  # A session's project, agent and model.

FOREVER = 2**62  # A record dated in the future is an anomaly, but it still counts.


@dataclass(frozen=True)
class Scope:
    project: Project | None = None
    since: int = 0
    until: int = FOREVER  # The last moment covered.
    client: str = ""  # The id of one agent.

    def rows(self, model: type[Row]) -> QuerySet[Row]:
        """Those of a table that has a `session` and an `at`."""
        return model._default_manager.filter(self._in_sessions, at__range=(self.since, self.until))

    def tallies(self) -> QuerySet[Tally]:
        return Tally.objects.filter(self._in_sessions, at__range=(self.since - self.since % QUARTER, self.until))

    def during(self, since: int, until: int) -> "Scope":
        """The same sessions, which need not be settled again."""
        other = replace(self, since=since, until=until)
        vars(other).update(vars(self), since=since, until=until)
        return other

    @cached_property
    def owners(self) -> dict[str, Owner]:
        """Of each session that is covered, at whatever time."""
        sessions = Session.objects.listed().filter(**self._chosen)
        ids, *owners = columns(sessions, "id", "project", "client", "model")
        return dict(zip(ids, zip(*owners, strict=True), strict=True))

    @cached_property
    def version(self) -> Hashable:
        return stored_version()

    @property
    def _chosen(self) -> dict[str, object]:
        return {name: value for name, value in (("project", self.project), ("client", self.client)) if value}

    @cached_property
    def _in_sessions(self) -> Q:
        """Settled once, as the shorter of two lists. A join would look up a session for every row."""
        everything, chosen = Session.objects.all(), self._chosen
        if not chosen:
            return _except(everything.unlisted())
        own = everything.filter(**chosen)
        if 2 * own.count() < everything.count():
            return _among(_ids(own.listed()))
        return _except(everything.unlisted() | everything.exclude(**chosen))


def clients_in_use() -> list[str]:
    """Empty for someone who has only Claude Code sessions, and so nothing to choose between."""
    used = set(Session.objects.listed().values_list("client", flat=True).distinct())
    return [id for id in CLIENTS if id in used] if used - {CLAUDE_CODE} else []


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
    return Q(session__in=among(ids))
