"""The sessions that can say something about an accepted proposal."""

import os
from pathlib import Path
from typing import NamedTuple

from django.db.models import Q

from detection.effect.accepted import skill_of
from detection.models import Proposal
from detection.observations import Observations
from ingest.clients import CLIENTS
from ingest.clients.setup import Setup
from ingest.folders import config_folder
from ingest.installed.site import Site
from ingest.models import Session
from ingest.repositories import is_inside
from ingest.vocabulary import CLAUDE_CODE


class Reach(NamedTuple):
    projects: list[int]
    sessions: dict[str, int]  # When each last changed, oldest first.
    earlier: list[str]  # Those that began before the acceptance.


class _Row(NamedTuple):
    id: str
    client: str
    started_at: int
    digested_at: int


def reach_of(proposal: Proposal, observations: Observations) -> Reach:
    """Another checkout of the repository shows how things were, but may never have been given the file."""
    accepted_at, paths = proposal.decided_at or 0, _written_paths(proposal)
    sources, homes = _projects(proposal, paths, observations)
    chosen = Q(project__in=homes) | Q(project__in=sources, started_at__lt=accepted_at)
    sessions = observations.listed().filter(chosen, headless=False).order_by("started_at", "id")
    rows = [_Row(*row) for row in sessions.values_list(*_Row._fields)]
    if {row.client for row in rows} - {CLAUDE_CODE}:
        folders = [""] if proposal.for_all_projects else [observations.projects[id].path for id in homes]
        readers = {client for folder in folders for client in _readers(proposal, paths, Site(folder))}
        rows = [row for row in rows if row.client in readers]
    earlier = [row.id for row in rows if row.started_at < accepted_at]
    return Reach(sorted(sources | homes), {row.id: row.digested_at for row in rows}, earlier)


def _written_paths(proposal: Proposal) -> list[str]:
    written = Proposal.objects.filter(id=proposal.id, changes__state="written")
    return [path for row in written.values_list("changes__path", "changes__parts__path") for path in row if path]


def _projects(proposal: Proposal, paths: list[str], observations: Observations) -> tuple[set[int], set[int]]:
    """Those that its evidence came from, and those in which it is in force."""
    listed, own = observations.listed(), observations.projects.keys() & {proposal.project_id}
    sources = set(listed.filter(id__in=proposal.session_ids).values_list("project_id", flat=True))
    if proposal.for_all_projects:
        using = listed.filter(id__in=Session.objects.filter(activation__skill=proposal.skill_name).values("id"))
        return sources, sources | own | set(using.values_list("project_id", flat=True))
    holding = [project for path in paths for project in observations.projects.values() if is_inside(path, project.path)]
    innermost = max(holding, key=lambda project: len(project.path), default=None)
    return sources, own | ({innermost.id} if innermost else set())


def _readers(proposal: Proposal, paths: list[str], site: Site) -> set[str]:
    """The agents that it can have changed. A guard is a hook of Claude Code's."""
    if proposal.home == Proposal.Home.GUARD:
        return {CLAUDE_CODE}
    skill = skill_of(proposal)
    found = {id for id, client in CLIENTS.items() if _loads(client.setup, site, skill, paths)}
    claudes_own = any(".claude" in Path(path).parts or Path(path).is_relative_to(config_folder()) for path in paths)
    return found | {CLAUDE_CODE} if claudes_own or not found else found


def _loads(setup: Setup, site: Site, skill: str, paths: list[str]) -> bool:
    if not skill:
        return not set(map(os.path.realpath, paths)).isdisjoint(map(os.path.realpath, setup.instructions(site)))
    folders = [site.folder / each for each in setup.skill_folders] if site.project else setup.user_skill_folders()
    return any(os.path.exists(folder / skill / "SKILL.md") for folder in folders)
