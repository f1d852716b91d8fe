"""Keeping proposals with their evidence when sessions move from one project to another."""

import msgspec

from detection.candidates.identity import Fingerprint, fingerprint_of_text
from detection.models import Proposal
from ingest.models import Project, Session, Turn
from ingest.privacy.exclusion import AGENT_SHELTER
from ingest.privacy.loss import among
from ingest.repositories import is_inside

_MADE_OF_SESSIONS = (Proposal.Kind.CANDIDATE, Proposal.Kind.AGENT)  # The others are about a project's files.


def follow_evidence(source: Project, target: Project) -> None:
    """Called once the sessions have moved. If a merge is being undone, its rows are back where they were before it."""
    sides = dict(Session.objects.filter(project__in=(source, target)).values_list("id", "project_id"))
    older = target.before_merge.get(Proposal._meta.label, {})
    proposals = Proposal.objects.filter(project__in=(source, target))
    if target.path.startswith(AGENT_SHELTER):  # It only hides: what was decided for a project stays that project's.
        proposals = proposals.filter(state=Proposal.State.PENDING)
    for proposal in proposals:
        cited = [sides[session] for session in proposal.session_ids if session in sides]
        moved, stayed = cited.count(target.id), cited.count(source.id)
        if proposal.kind in _MADE_OF_SESSIONS:
            if moved != stayed and not (moved and stayed and proposal.id in older):
                proposal.project = target if moved > stayed else source
        elif proposal.target and target.merged_into_id == source.id:
            proposal.project = _holder(proposal.target, source, target) or proposal.project
        if proposal.kind == Proposal.Kind.CANDIDATE and not proposal.by_claude:
            other = source if proposal.project_id == target.id else target
            _narrow(proposal, other, [each for each in proposal.session_ids if sides.get(each) == other.id])
        proposal.save(update_fields=["project", "fingerprints"])


def _holder(path: str, *projects: Project) -> Project | None:
    around = [each for each in projects if each.path and is_inside(path, each.path)]
    return max(around, key=lambda each: len(each.path), default=None)


def _narrow(proposal: Proposal, other: Project, theirs: list[str]) -> None:
    """Or the next refresh would take the other project's pattern for it. A decision on both still covers both."""
    if proposal.scope == Proposal.Scope.USER or (theirs and proposal.state == Proposal.State.DISMISSED):
        return
    turns = Turn.objects.filter(session__in=among(theirs)).values_list("uuid", flat=True)
    gone = fingerprint_of_text("", "", theirs, [*turns, *theirs])
    narrowed = [
        msgspec.structs.replace(
            marks,
            projects=marks.projects - {other.id} | {proposal.project_id or 0},
            sessions=marks.sessions - gone.sessions,
            turns=marks.turns - gone.turns,
        )
        for marks in msgspec.convert(proposal.fingerprints, list[Fingerprint])
    ]
    proposal.fingerprints = msgspec.to_builtins(narrowed, order="deterministic")
