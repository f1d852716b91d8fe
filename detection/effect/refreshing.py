"""Keeping the stored comparison of each accepted skill, rule, guard and refinement up to date."""

from collections.abc import Iterable

import msgspec

from detection.effect.results import UNMEASURED
from detection.models import Effect, Proposal
from detection.observations import Observations, checksum, code_version


def refresh_effects(observations: Observations) -> None:
    """Three queries in all, unless a project that a proposal reaches has changed."""
    accepted = Proposal.objects.filter(state=Proposal.State.ACCEPTED).exclude(kind__in=UNMEASURED)
    Effect.objects.exclude(proposal__in=accepted).delete()
    stored = {row[0]: row[1:] for row in Effect.objects.values_list("proposal_id", "revision", "projects")}
    proposals = list(accepted.defer("details", "draft", "edited", "fingerprints", "set_aside").order_by("id"))
    version = code_version() if proposals else ""
    stale = []
    for proposal in proposals:
        revision, projects = stored.get(proposal.id, ("", []))
        if revision != _revision(proposal, projects, observations, version):
            stale.append(proposal)
    if stale:
        _refresh(stale, observations, version)


def _revision(proposal: Proposal, projects: Iterable[int], observations: Observations, version: str) -> str:
    """A new project can be the one that holds the file, and any project can begin to use a user-level skill."""
    signatures = observations.signatures
    watched = signatures if proposal.for_all_projects else projects
    return checksum(proposal.decided_at, list(signatures), [signatures.get(id) for id in watched], version)


def _refresh(proposals: list[Proposal], observations: Observations, version: str) -> None:
    """Imported here, since most refreshes find nothing to do."""
    from detection.effect.counting import Reader, count, result_of
    from detection.effect.reach import reach_of

    reader = Reader()
    for proposal in proposals:
        reach = reach_of(proposal, observations)
        earlier = Effect.objects.filter(proposal=proposal).values_list("progress", flat=True).first()
        progress = count(proposal, reach, earlier or b"", version, reader)
        fields = {
            "accepted_at": proposal.decided_at or 0,
            "revision": _revision(proposal, reach.projects, observations, version),
            "projects": reach.projects,
            "progress": progress.encoded(),
            "data": msgspec.to_builtins(result_of(progress)),
        }
        Effect.objects.update_or_create(proposal=proposal, defaults=fields)
