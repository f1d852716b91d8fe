"""What one refresh works from. Each thing is read when it is first asked for, and then shared."""

import gc
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from django.db.models import Count, Max, Q, QuerySet

from detection.agents_in_use import known_clients
from ingest.config import Config
from ingest.history import load_sessions
from ingest.installed import Installed, read_installed
from ingest.installed.instruction_items import instructions_of
from ingest.models import Label, Project, Session
from ingest.progress import Progress, no_progress
from ingest.timeline import SessionData

_KEPT = 400  # Sessions of other projects that stay loaded, at some 100 kB each.


def checksum(*values: object) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(value if isinstance(value, bytes) else ascii((value,)).encode())
    return digest.hexdigest()[:20]


def code_version() -> str:
    """Differs after an upgrade, when what was mined may be out of date."""
    return checksum([path.stat().st_mtime_ns for path in sorted(Path(__file__).parent.rglob("*.py"))])


@dataclass
class Observations:
    config: Config
    now: int
    progress: Progress = no_progress
    since: int | None = None  # Only a view leaves evidence out.
    until: int | None = None
    changed: set[int] = field(default_factory=set)  # Projects whose sessions differ from the last refresh.
    decided: frozenset[str] = frozenset()  # Proposals that were not pending when the refresh began.
    _loaded: dict[int, list[SessionData]] = field(default_factory=dict)

    @cached_property
    def projects(self) -> dict[int, Project]:
        """Those that have sessions."""
        return Project.objects.order_by("path").in_bulk(list(self.signatures))

    @cached_property
    def signatures(self) -> dict[int, str]:
        """For each project, a text that differs whenever one of its sessions or labels does."""
        labels: dict[int, list[tuple[str, str]]] = {}
        for project, uuid, kind in Label.objects.order_by("uuid").values_list("session__project_id", "uuid", "kind"):
            labels.setdefault(project, []).append((uuid, kind))
        totals = self.listed().values_list("project_id").annotate(Count("id"), Max("digested_at"))
        return {row[0]: checksum(row, labels.get(row[0])) for row in totals.order_by("project_id")}

    @cached_property
    def installed(self) -> list[Installed]:
        return read_installed([project.path for project in self.projects.values()], known_clients())

    @cached_property
    def instructions(self) -> list[Installed]:
        return instructions_of([project.path for project in self.projects.values()], known_clients())

    def listed(self) -> QuerySet[Session]:
        period = Q(ended_at__gte=self.since) if self.since else Q()
        return Session.objects.listed().filter(period, Q() if self.until is None else Q(started_at__lte=self.until))

    def sessions(self, project_ids: Iterable[int]) -> list[SessionData]:
        """Oldest first. They are shared with the other refreshes: do not change them."""
        ids = list(project_ids)
        if sum(len(sessions) for id, sessions in self._loaded.items() if id not in ids) > _KEPT:
            self._loaded = {id: self._loaded[id] for id in ids if id in self._loaded}
            gc.collect()  # What was mined from them is linked in circles.
        for id in ids:
            if id not in self._loaded:
                self._loaded[id] = [self._cut(each) for each in load_sessions(self.listed().filter(project_id=id))]
        sessions = [session for id in ids for session in self._loaded[id]]
        return sorted(sessions, key=lambda session: (session.started_at, session.id))

    def holds(self, project_id: int) -> bool:
        return project_id in self._loaded

    def renewed(self) -> "Observations":
        """As things stand now, keeping the loaded sessions of the projects that have not changed."""
        fresh = Observations(self.config, self.now, self.progress, decided=self.decided)
        same = {id for id, _ in fresh.signatures.items() & self.signatures.items()}
        fresh._loaded = {id: sessions for id, sessions in self._loaded.items() if id in same}
        return fresh

    def _cut(self, session: SessionData) -> SessionData:
        start, end = self.since or session.started_at, self.until or session.ended_at
        if start <= session.started_at and session.ended_at <= end:
            return session
        turns = [
            replace(turn, calls=[call for call in turn.calls if call.at <= end])
            for turn in session.turns
            if start <= turn.at <= end
        ]
        start, end = max(start, session.started_at), min(end, session.ended_at)
        return replace(session, turns=turns, started_at=start, ended_at=end)
