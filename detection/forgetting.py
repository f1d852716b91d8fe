"""Taking forgotten sessions out of patterns and proposals."""

from collections.abc import Iterable

from detection.models import Proposal
from detection.refresh import discard_mined
from ingest.privacy.erasing import Loss

FORGOTTEN = "Its text was removed, because some of its evidence was forgotten."


def forget_evidence(loss: Loss) -> None:
    """The next refresh proposes again whatever the remaining sessions still support."""
    discard_mined()
    touched = loss.sessions | loss.trimmed
    for proposal in Proposal.objects.all():
        if touched.intersection(proposal.session_ids) or loss.turns.intersection(proposal.turn_uuids):
            _forget_in(proposal, loss)


def cited_sessions(proposals: Iterable[Proposal]) -> set[str]:
    """Retention leaves proposals alone, so they can quote sessions that are no longer stored."""
    return {session for proposal in proposals for session in proposal.session_ids}


def _forget_in(proposal: Proposal, loss: Loss) -> None:
    """A decision stays, with the checksums by which its pattern is known again."""
    if proposal.state == Proposal.State.PENDING:
        proposal.delete()
        return
    proposal.session_ids = [session for session in proposal.session_ids if session not in loss.sessions]
    proposal.turn_uuids = [turn for turn in proposal.turn_uuids if turn not in loss.turns and proposal.session_ids]
    proposal.summary, proposal.details = FORGOTTEN, {}
    proposal.choices = {}
    proposal.draft = proposal.edited = proposal.revision = ""
    if not proposal.session_ids and proposal.state != Proposal.State.ACCEPTED:
        proposal.name, proposal.reason, proposal.target = f"forgotten-{proposal.id}", "", ""
    proposal.save()
