"""Which observations a report covers."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from django.db.models import Model, Q, QuerySet
from django.db.models.expressions import RawSQL

from ingest.models import Project, Session, Tally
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
        """Settled once, as the shorter of two lists: a join would read every wide session row for every figure."""
        listed = Session.objects.listed()
        chosen = set((listed.filter(project=self.project) if self.project else listed).values_list("id", flat=True))
        others = set(Session.objects.values_list("id", flat=True)) - chosen
        return _among(chosen) if len(chosen) < len(others) else ~_among(others)


def _among(session_ids: set[str]) -> Q:
    return Q(session__in=RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(session_ids))]))
