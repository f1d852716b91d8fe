"""The projects that Claude can be asked about, and what is new in each since the last time."""

from dataclasses import dataclass

from django.db.models import Count, Max

from detection.models import Ask
from ingest.models import Project, Session
from skilldash.asking.runs import settle_abandoned

_FEW_SESSIONS = 3


@dataclass
class Offer:
    project: Project
    sessions: int
    new: int
    last: Ask | None  # The last call that was answered,
    running: Ask | None  # and one that is under way.


def offers(most: int | None = None, project: str = "") -> tuple[list[Offer], int]:
    """The most recently used first, but those with few sessions last, and how many there are. `project` is an id."""
    settle_abandoned()
    sessions = Session.objects.listed().filter(headless=False)
    rows = list(sessions.values_list("project").annotate(Count("id"), last=Max("ended_at")).order_by("-last"))
    rows.sort(key=lambda row: row[1] < _FEW_SESSIONS)
    chosen = ([row for row in rows if str(row[0]) == project] or rows)[:most]
    projects = Project.objects.in_bulk([row[0] for row in chosen])
    asks = Ask.objects.filter(project__in=projects, proposal=None).defer("outcome").order_by("id")
    latest = {(ask.project_id, ask.state): ask for ask in asks}
    found = []
    for id, count, ended_at in chosen:
        last, new = latest.get((id, Ask.State.DONE)), count
        if last:
            later = sessions.filter(project=id, ended_at__gt=last.latest).count() if ended_at > last.latest else 0
            new = max(later, count - last.sessions)  # An older history can be added too.
        found.append(Offer(projects[id], count, new, last, latest.get((id, Ask.State.RUNNING))))
    return found, len(rows)
