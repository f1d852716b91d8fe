"""An agent proposal for each group of skills that passes the threshold and raises no objection."""

import re
from itertools import combinations

from detection.composition.assessment import Assessment, assess
from detection.composition.drafting import agent_name, description_of, draft_agent
from detection.composition.groups import Group, coactivation
from detection.composition.sittings import Place, load_places
from detection.models import Proposal
from detection.observations import Observations, checksum
from detection.standing import OPEN, outlived_evidence, save_evidence, set_evidence
from ingest.activations import short_name
from ingest.errors import UserError
from ingest.installed import Installed, ItemKind

_SKILL_NAME = re.compile(r"[\w.:-]{1,128}")


def refresh_agents(observations: Observations) -> None:
    user, *projects = load_places(observations.installed)
    shared = [group for group in coactivation(user.sittings, observations.config).groups if _is_shared(group, projects)]
    found = [(user, group) for group in shared]
    for place in projects:
        groups = coactivation(place.sittings, observations.config).groups
        found += [(place, group) for group in groups if not any(_pairs(group) <= _pairs(each) for each in shared)]
    earlier, kept, held = agent_proposals(), set(), set()
    for place, group in found:
        unclaimed = [each for each in earlier if each.id not in kept or each.state not in OPEN]
        proposal, assessment = proposal_for(place, group, unclaimed), assess(place, group)
        if proposal and proposal.state not in OPEN:
            if assessment.objections:  # So that it does not vanish if the user brings it back.
                Proposal.objects.filter(id=proposal.id).update(pinned=True)
        elif composed_in(place, assessment.group) or not _has_plain_names(assessment.group):
            continue
        elif not assessment.objections or (proposal and (proposal.pinned or proposal.edited)):
            kept.add(_store(proposal, place, assessment, observations.now).id)
        elif proposal:
            held.add(proposal.id)
    gone = [each.id for each in earlier if each.id not in kept and (each.id in held or not outlived_evidence(each))]
    Proposal.objects.filter(id__in=gone, state__in=OPEN).delete()


def can_draft(assessment: Assessment) -> bool:
    return assessment.draftable and _has_plain_names(assessment.group)


def draft_anyway(place: Place, group: Group, now: int) -> Proposal:
    """At the user's wish, whatever the objections. It stays until they decide."""
    if earlier := proposal_for(place, group, agent_proposals()):
        return earlier
    assessment = assess(place, group)
    if not can_draft(assessment):
        raise UserError("Claude Code would not preload these skills, so no agent can be made of them.")
    return _store(None, place, assessment, now, pinned=True)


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


def _has_plain_names(group: Group) -> bool:
    return all(map(_SKILL_NAME.fullmatch, group.skills))


def _store(
    earlier: Proposal | None, place: Place, assessment: Assessment, now: int, *, pinned: bool = False
) -> Proposal:
    group, steps, work = assessment.group, assessment.steps, assessment.work
    (order, in_order), missing = group.order(), place.missing(group.skills)
    id = "a" + checksum(place.project and place.project.path, group.skills)[:7]
    proposal = earlier or Proposal(
        id=id, kind=Proposal.Kind.AGENT, home=Proposal.Home.AGENT, created_at=now, pinned=pinned
    )
    proposal.project, proposal.scope = place.project, Proposal.Scope.PROJECT if place.project else Proposal.Scope.USER
    name = agent_name(order, [item.name for item in place.shelf.items if item.kind == ItemKind.AGENT])
    proposal.name = proposal.name if proposal.edited else name
    proposal.summary = description_of(steps)
    proposal.draft = draft_agent(name, group, steps, [tool for tool, _ in work.tools])
    proposal.turn_uuids, proposal.fingerprints = work.turn_uuids, sorted(_pairs(group))
    session_ids = [id for sitting in group.sittings for id in sitting.session_ids]
    set_evidence(proposal, session_ids, group.times, now, *["missing"] * bool(missing))
    together = f"Used together in {group.count} sessions over {group.span_days} days."
    proposal.details = {
        "reason": " ".join([together, *assessment.left_out, *assessment.objections]),
        "order": order,
        "in_order": in_order,
        "span_days": group.span_days,
        "missing": missing,
        "left_out": assessment.left_out,
        "objections": assessment.objections,
        "tools": work.tools,
        "rare_tools": work.rare_tools,
        "requests": work.requests,
    }
    save_evidence(proposal)
    return proposal
