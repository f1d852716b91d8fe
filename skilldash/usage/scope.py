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


@dataclass(frozen=True)
class Scope:
    now: int  # Later records are ignored, and ages are measured from here.
    project: Project | None = None
    since: int = 0
    until: int | None = None  # The last moment covered, if that is before `now`.

    @property
    def end(self) -> int:
        return self.now if self.until is None else min(self.until, self.now)

    def rows(self, model: type[Row]) -> QuerySet[Row]:
        """Those of a table that has a `session` and an `at`."""
        return model._default_manager.filter(self._in_sessions, at__range=(self.since, self.end))

    def tallies(self) -> QuerySet[Tally]:
        return Tally.objects.filter(self._in_sessions, at__range=(self.since - self.since % QUARTER, self.end))

    @cached_property
    def _in_sessions(self) -> Q:
        """Settled once, as the shorter of two lists: a join would read every wide session row for every figure."""
        listed = Session.objects.listed()
        chosen = set((listed.filter(project=self.project) if self.project else listed).values_list("id", flat=True))
        others = set(Session.objects.values_list("id", flat=True)) - chosen
        return _among(chosen) if len(chosen) < len(others) else ~_among(others)


def _among(session_ids: set[str]) -> Q:
    return Q(session__in=RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(session_ids))]))
