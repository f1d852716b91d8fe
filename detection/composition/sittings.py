"""Loading which skills were used in which sessions."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q

from detection.composition.groups import Sitting
from detection.models import Proposal
from detection.refinement.occasions import Shelf
from detection.safety import BUNDLED
from ingest.activations import short_name
from ingest.installed import Installed, installed_for
from ingest.models import Activation, Project, Session
from ingest.vocabulary import CLAUDE_CODE, Route


@dataclass(frozen=True)
class Place:
    """A project, or with none the user's level, where only the skills that load everywhere count."""

    project: Project | None
    shelf: Shelf
    sittings: list[Sitting]

    def chain_of(self, skills: tuple[str, ...]) -> str:
        """The name of the proposed skill that runs all of these, whatever the user decided about it."""
        chains = Proposal.objects.mined().filter(kind=Proposal.Kind.CANDIDATE)
        chains = chains.filter(details__pattern__features__chain=1)
        here = chains.filter(Q(scope=Proposal.Scope.USER) | Q(project=self.project)) if self.project else chains
        wanted = set(map(short_name, skills))
        for name, steps in here.values_list("name", "details__pattern__actions"):
            if wanted <= {short_name(step["name"].removeprefix("skill ")) for step in steps}:
                return str(name)
        return ""

    def missing(self, skills: tuple[str, ...]) -> list[str]:
        return [skill for skill in skills if not self.shelf.find([skill]) and skill not in BUNDLED]


def load_places(installed: list[Installed]) -> list[Place]:
    """The user's level first. What an agent preloads is left out: it would only confirm that agent.

    Subagents are Claude Code's, so only its sessions and its files count.
    """
    installed = [item for item in installed if item.for_claude]
    sessions = Session.objects.listed().filter(headless=False, client=CLAUDE_CODE)
    used = Activation.objects.filter(session__in=sessions).exclude(route=Route.AGENT).order_by("at", "id")
    rows: dict[int, list[tuple[str, str, str, int]]] = defaultdict(list)
    for id, family, session, skill, at in used.values_list(
        "session__project_id", "session__family", "session_id", "skill", "at"
    ):
        rows[id].append((family, session, skill, at))
    places = []
    for project in Project.objects.filter(id__in=rows).order_by("name", "path"):
        shelf = Shelf(installed_for(installed, project.path), project.path)
        places.append(Place(project, shelf, _sittings(rows[project.id], shelf)))
    return [_user_level(places, installed), *places]


def _sittings(rows: list[tuple[str, str, str, int]], shelf: Shelf) -> list[Sitting]:
    seen = {skill for _, _, skill, _ in rows}
    names = {skill: _canonical(skill, seen, shelf) for skill in seen}
    sessions: dict[str, set[str]] = defaultdict(set)
    first_used: dict[str, dict[str, int]] = defaultdict(dict)
    for family, session, skill, at in rows:
        sessions[family or session].add(session)
        first_used[family or session].setdefault(names[skill], at)
    return [Sitting(tuple(sorted(sessions[family])), used) for family, used in first_used.items()]


def _canonical(skill: str, seen: set[str], shelf: Shelf) -> str:
    """A plugin's skill is named with and without its plugin."""
    if found := shelf.find([skill]):
        return found[0].name
    return skill.partition(":")[2] if skill.partition(":")[2] in seen else skill


def _user_level(places: list[Place], installed: list[Installed]) -> Place:
    shelf = Shelf(installed_for(installed, ""), "")
    sittings = [
        Sitting(sitting.session_ids, used)
        for place in places
        for sitting in place.sittings
        if (used := {skill: at for skill, at in sitting.first_used.items() if shelf.find([skill])})
    ]
    return Place(None, shelf, sittings)
