"""Keeping the stored comparison of each accepted skill, rule and refinement up to date."""

from collections.abc import Callable, Sequence
from functools import cache

import msgspec

from detection.candidates.inbox import pattern_of
from detection.effect.aims import Aim, candidate_aim
from detection.effect.matching import Turns
from detection.effect.measuring import measure, turns_of
from detection.effect.refinements import refinement_aim
from detection.effect.results import UNMEASURED, is_measured
from detection.guards.drafts import chosen_guard
from detection.models import Effect, Proposal
from detection.observations import Observations, checksum, code_version
from detection.refinement.hunks import hunks_of, rejected_ids
from ingest.errors import UserError
from ingest.models import Session
from ingest.repositories import is_inside


def refresh_effects(observations: Observations) -> None:
    """A comparison is made again only when one of its projects has changed."""
    accepted = Proposal.objects.filter(state=Proposal.State.ACCEPTED).exclude(kind__in=UNMEASURED)
    Effect.objects.exclude(proposal__in=accepted).delete()
    stored = dict(Effect.objects.values_list("proposal_id", "revision"))
    history = cache(lambda project: turns_of(observations.sessions([project])))
    version = code_version()
    for proposal in filter(is_measured, accepted.order_by("id")):
        sources, homes = _projects(proposal, observations)
        signatures = [observations.signatures[project] for project in sorted(sources | homes)]
        revision = checksum(proposal.decided_at, bool(proposal.details), signatures, version)
        if revision != stored.get(proposal.id):
            _store(proposal, _sessions(proposal, sources, homes, history), revision)


def _projects(proposal: Proposal, observations: Observations) -> tuple[set[int], set[int]]:
    """Those that its evidence came from, and those in which it is in force."""
    listed = observations.listed()
    sources = set(listed.filter(id__in=proposal.session_ids).values_list("project_id", flat=True))
    if proposal.for_all_projects:
        using = listed.filter(id__in=Session.objects.filter(activation__skill=proposal.skill_name).values("id"))
        return sources, sources | set(using.values_list("project_id", flat=True))
    paths = Proposal.objects.filter(id=proposal.id, changes__state="written").values_list("changes__path", flat=True)
    holding = [project for path in paths for project in observations.projects.values() if is_inside(path, project.path)]
    innermost = max(holding, key=lambda project: len(project.path), default=None)
    return sources, observations.projects.keys() & {proposal.project_id, innermost.id if innermost else None}


def _sessions(
    proposal: Proposal, sources: set[int], homes: set[int], history: Callable[[int], list[Turns]]
) -> list[Turns]:
    """Another checkout of the repository shows how things were, but may never have been given the file."""
    elsewhere = (turns for project in sorted(sources - homes) for turns in history(project))
    earlier = [turns for turns in elsewhere if turns[0].turn.at < (proposal.decided_at or 0)]
    return earlier + [turns for project in sorted(homes) for turns in history(project)]


def _store(proposal: Proposal, sessions: Sequence[Turns], revision: str) -> None:
    comparison = measure(_aim(proposal, sessions), sessions, proposal.decided_at or 0)
    fields = {"accepted_at": proposal.decided_at or 0, "revision": revision, "data": msgspec.to_builtins(comparison)}
    Effect.objects.update_or_create(proposal=proposal, defaults=fields)


def _aim(proposal: Proposal, sessions: Sequence[Turns]) -> Aim:
    if proposal.kind == Proposal.Kind.REFINEMENT:
        rejected = rejected_ids(proposal.choices.get("fields", {}))
        hunks = [hunk for hunk in hunks_of(proposal) if hunk.id not in rejected]
        return refinement_aim(hunks, "" if proposal.home == Proposal.Home.RULE else proposal.name)
    if proposal.home == Proposal.Home.GUARD:
        return _guard_aim(proposal)
    skill = "" if proposal.home == Proposal.Home.RULE and not proposal.added_to else proposal.skill_name
    if not (pattern := pattern_of(proposal)):  # Claude wrote it, or its evidence has been forgotten.
        return Aim(skill=skill, on_use=True)
    said = {episode.turn.uuid: episode.words for turns in sessions for episode in turns}
    return candidate_aim(pattern, skill, said)


def _guard_aim(proposal: Proposal) -> Aim:
    try:
        return Aim(guard=chosen_guard(proposal, proposal.choices.get("fields", {}))[0].matcher)
    except UserError:  # Its evidence has been forgotten.
        return Aim(on_use=True)
