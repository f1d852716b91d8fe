"""Finding proposals."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import Case, Count, F, IntegerField, Q, QuerySet, Value, When
from django.urls import reverse

from detection.candidates.promotion import find_viewed
from detection.models import Proposal
from ingest import clock
from ingest.errors import UserError
from ingest.models import Project

State = Proposal.State


@dataclass(frozen=True)
class Filters:
    state: str = State.PENDING
    kind: str = ""
    project: str = ""  # An id, or "user" for what belongs to no project.
    q: str = ""

    @property
    def narrowed(self) -> bool:
        return bool(self.kind or self.project or self.q)

    @property
    def query(self) -> str:
        """For the links that keep to these proposals. Empty if nothing is narrowed."""
        return urlencode({name: value for name in ("kind", "project", "q") if (value := getattr(self, name))})

    @property
    def suffix(self) -> str:
        return f"?{self.query}" if self.query else ""

    @property
    def url(self) -> str:
        return reverse("inbox") + self.suffix


def filters_in(query: Mapping[str, Any]) -> Filters:
    state = query["state"] if query.get("state") in State.values else State.PENDING
    return Filters(state, query.get("kind", ""), query.get("project", ""), query.get("q", "").strip()[:200])


def listed() -> QuerySet[Proposal]:
    """Best first. An excluded project's open proposals are out of sight, like its sessions."""
    return Proposal.objects.in_sight().best_first().select_related("project")


def matching(filters: Filters) -> QuerySet[Proposal]:
    proposals = _narrowed(filters).filter(state=filters.state).defer("details", "session_ids", "turn_uuids")
    proposals = proposals.annotate(is_unrelated=F("details__grounds__unrelated"))
    return _by_project(proposals) if filters.state == State.PENDING else proposals.order_by("-decided_at", "id")


def _by_project(proposals: QuerySet[Proposal]) -> QuerySet[Proposal]:
    """The project with the best proposal comes first. Each has its `group`, which is 0 for all projects."""
    everywhere = Q(scope=Proposal.Scope.USER) & ~Q(home=Proposal.Home.GUARD) | Q(project=None)
    group = Case(When(everywhere, then=Value(0)), default=F("project_id"), output_field=IntegerField())
    grouped = proposals.annotate(group=group)
    groups = dict.fromkeys(grouped.values_list("group", flat=True))
    rank = Case(*(When(group=each, then=Value(at)) for at, each in enumerate(groups)), default=Value(0))
    return grouped.alias(rank=rank).order_by("rank", *proposals.query.order_by)


def counts_by_state(filters: Filters) -> dict[str, int]:
    counts = dict(_narrowed(filters).order_by().values_list("state").annotate(Count("id")))
    return {state: counts.get(state, 0) for state in (State.PENDING, State.DEFERRED, State.ACCEPTED, State.DISMISSED)}


def pending_by_kind() -> dict[str, int]:
    return dict(listed().filter(state=State.PENDING).order_by().values_list("kind").annotate(Count("id")))


def projects_with_proposals() -> QuerySet[Project]:
    return Project.objects.filter(id__in=listed().order_by().values("project")).order_by("name")


@dataclass(frozen=True)
class Place:
    """Where a proposal stands among the pending ones, or would stand if it were one."""

    number: int
    total: int
    previous: str | None
    next: str | None
    onward: str | None  # Where to go after deciding: the next, or from the last one the first.


def place_of(proposal: Proposal, filters: Filters | None = None) -> Place:
    """In the order of the inbox, among those that its filters let through."""
    among = Q(id__in=_narrowed(filters or Filters()).filter(state=State.PENDING).values("id")) | Q(id=proposal.id)
    ids = list(_by_project(listed().filter(among)).values_list("id", flat=True))
    index = ids.index(proposal.id) if proposal.id in ids else 0
    before, after = ids[:index], ids[index + 1 :]
    previous, following = next(reversed(before), None), next(iter(after), None)
    return Place(index + 1, len(ids), previous, following, following or next(iter(before), None))


def find_proposal(id_or_name: str) -> Proposal:
    """Of several with one name, the pending one is meant."""
    if proposal := Proposal.objects.filter(id=id_or_name).first():
        return proposal
    named = list(listed().filter(name=id_or_name))
    named = [each for each in named if each.state == State.PENDING] or named
    if not named and (viewed := find_viewed(id_or_name, clock.now())):
        return viewed
    if not named:
        raise UserError(f"No proposal has the id or name {id_or_name}; `skilldash suggest --all` lists them.")
    if len(named) > 1:
        raise UserError(f"Several proposals are named {id_or_name}; use an id: {', '.join(e.id for e in named)}.")
    return named[0]


def _narrowed(filters: Filters) -> QuerySet[Proposal]:
    proposals = listed()
    if filters.kind == Proposal.Kind.GUARD:
        proposals = proposals.filter(home=Proposal.Home.GUARD)  # Also the lessons that the user has made one.
    elif filters.kind:
        proposals = proposals.filter(kind=filters.kind)
    if filters.project == Proposal.Scope.USER:
        proposals = proposals.filter(scope=Proposal.Scope.USER)
    elif filters.project.isdecimal() and len(filters.project) < 19:
        proposals = proposals.filter(project=int(filters.project))
    for word in filters.q.split()[:10]:
        proposals = proposals.filter(Q(name__icontains=word) | Q(summary__icontains=word) | Q(draft__icontains=word))
    return proposals
