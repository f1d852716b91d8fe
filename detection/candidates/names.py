"""Giving each candidate a name that means nothing else where it would be installed."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q

from detection.models import Proposal
from detection.patterns import Pattern
from detection.safety import free_name
from detection.standing import OPEN
from ingest.installed import Installed, ItemKind, installed_for


class Names:
    """A dismissed candidate keeps its name too: another under it would look like its return."""

    def __init__(self, installed: list[Installed]) -> None:
        self._installed = installed
        self._taken: dict[int | None, set[str]] = {}
        self._holders: dict[int | None, dict[str, str]] = defaultdict(dict)  # By project, then by name.
        settled = Q(state=Proposal.State.DISMISSED) | Q(pinned=True) | ~Q(choices={}) | ~Q(edited="")
        settled |= Q(author=Proposal.Author.CLAUDE, state__in=OPEN)
        held = Proposal.objects.filter(settled, kind=Proposal.Kind.CANDIDATE).order_by("id")
        for id, name, scope, project in held.values_list("id", "name", "scope", "project_id"):
            self._holders[project if scope == Proposal.Scope.PROJECT else None][name] = id

    def give(self, pattern: Pattern, proposal_id: str) -> str:
        place = pattern.project_id if pattern.scope == Proposal.Scope.PROJECT else None
        if place not in self._taken:
            self._taken[place] = taken_names(self._installed, pattern.scope, pattern.project_path)
        nearby = [self._holders[place], self._holders[None]] if place else self._holders.values()
        others = {name for holders in nearby for name, id in holders.items() if id != proposal_id}
        name = free_name(pattern.name, self._taken[place] | others)
        self._holders[place][name] = proposal_id
        return name


def taken_names(installed: Iterable[Installed], scope: str, project: str) -> set[str]:
    """A user-level skill would hide its namesake in any project."""
    items = installed if scope == "user" else installed_for(installed, project)
    return {name for item in items if item.kind != ItemKind.AGENT and not item.ignored for name in item.names}
