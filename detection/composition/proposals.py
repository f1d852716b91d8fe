"""An agent proposal for each group of skills that passes the threshold."""

import re
from itertools import combinations

from detection.composition.drafting import agent_name, description_of, draft_agent, step_of
from detection.composition.groups import Group, coactivation
from detection.composition.sittings import Place, load_places
from detection.composition.work import work_of
from detection.models import Proposal
from detection.observations import Observations, checksum
from detection.standing import OPEN, outlived_evidence, save_evidence, set_evidence
from ingest.activations import short_name
from ingest.installed import Installed, ItemKind

_SKILL_NAME = re.compile(r"[\w.:-]{1,128}")


def refresh_agents(observations: Observations) -> None:
    user, *projects = load_places(observations.installed)
    shared = [group for group in coactivation(user.sittings, observations.config).groups if _is_shared(group, projects)]
    found = [(user, group) for group in shared]
    for place in projects:
        groups = coactivation(place.sittings, observations.config).groups
        found += [(place, group) for group in groups if not any(_pairs(group) <= _pairs(each) for each in shared)]
    earlier, kept = agent_proposals(), set()
    for place, group in found:
        proposal = proposal_for(
            place, group, [each for each in earlier if each.id not in kept or each.state not in OPEN]
        )
        if (proposal and proposal.state not in OPEN) or composed_in(place, group):
            continue
        if all(map(_SKILL_NAME.fullmatch, group.skills)):
            kept.add(_store(proposal, place, group, observations.now))
    gone = [each.id for each in earlier if each.id not in kept and not outlived_evidence(each)]
    Proposal.objects.filter(id__in=gone, state__in=OPEN).delete()


def agent_proposals() -> list[Proposal]:
    return list(Proposal.objects.filter(kind=Proposal.Kind.AGENT).order_by("created_at", "id"))


def proposal_for(place: Place, group: Group, proposals: list[Proposal]) -> Proposal | None:
    """A group that has grown or shrunk is still the same while it keeps a pair. A decision comes first."""
    same = [
        each
        for each in proposals
        if _pairs(group).intersection(each.fingerprints)
        and (place.project is None or each.project_id in (None, place.project.id))
    ]
    return min(same, key=lambda each: each.state in OPEN, default=None)


def composed_in(place: Place, group: Group) -> Installed | None:
    """An installed agent that already has all of these skills."""
    agents = (item for item in place.shelf.items if item.kind == ItemKind.AGENT)
    return next((agent for agent in agents if set(group.skills) <= set(agent.skills)), None)


def _pairs(group: Group) -> set[str]:
    return {checksum(pair) for pair in combinations(sorted(map(short_name, group.skills)), 2)}


def _is_shared(group: Group, projects: list[Place]) -> bool:
    sessions = {sitting.session_ids for sitting in group.sittings}
    return sum(any(each.session_ids in sessions for each in place.sittings) for place in projects) > 1


def _store(earlier: Proposal | None, place: Place, group: Group, now: int) -> str:
    (order, in_order), work, missing = group.order(), work_of(group), place.missing(group.skills)
    id = "a" + checksum(place.project and place.project.path, group.skills)[:7]
    proposal = earlier or Proposal(id=id, kind=Proposal.Kind.AGENT, home=Proposal.Home.AGENT, created_at=now)
    proposal.project, proposal.scope = place.project, Proposal.Scope.PROJECT if place.project else Proposal.Scope.USER
    proposal.name = agent_name(order, [item.name for item in place.shelf.items if item.kind == ItemKind.AGENT])
    steps = [step_of(skill, "".join(each.description for each in place.shelf.find([skill]))) for skill in order]
    proposal.summary = description_of(steps)
    proposal.draft = draft_agent(proposal.name, group, steps, [tool for tool, _ in work.tools])
    proposal.turn_uuids, proposal.fingerprints = work.turn_uuids, sorted(_pairs(group))
    session_ids = [id for sitting in group.sittings for id in sitting.session_ids]
    set_evidence(proposal, session_ids, group.times, now, *["missing"] * bool(missing))
    absent = f" Not on this machine: {', '.join(missing)}." if missing else ""
    proposal.details = {
        "reason": f"Used together in {group.count} sessions over {group.span_days} days.{absent}",
        "order": order,
        "in_order": in_order,
        "span_days": group.span_days,
        "missing": missing,
        "tools": work.tools,
        "rare_tools": work.rare_tools,
        "requests": work.requests,
    }
    save_evidence(proposal)
    return proposal.id
