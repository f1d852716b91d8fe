"""What has been proposed before, and what the user made of it."""

from django.db.models import QuerySet

from detection.asking.history import History
from detection.asking.sections.section import Section, best_of
from detection.models import Proposal
from ingest.models import Session
from ingest.privacy.loss import among


def decisions(history: History, room: int) -> Section:
    """With those of an earlier reply that are still waiting."""
    shown = _own(Proposal.objects.exclude(state=Proposal.State.PENDING, author=Proposal.Author.MINERS), history)
    shown.sort(key=lambda each: (each.state != Proposal.State.DISMISSED, -(each.decided_at or 0)))
    entries = []
    for proposal in shown:
        reason = f" The user's reason: {history.line(proposal.reason, 200)}" if proposal.reason else ""
        entries.append(f"- {proposal.state}: {_described(proposal, history)}{reason}")
    return best_of(entries, room, "earlier decision")


def candidates(history: History, room: int) -> Section:
    pending = Proposal.objects.in_sight().mined().filter(state=Proposal.State.PENDING, kind=Proposal.Kind.CANDIDATE)
    entries = []
    for proposal in _own(pending, history):
        turns = [history.turns[uuid] for uuid in proposal.turn_uuids if uuid in history.turns]
        entries.append(f"- {_described(proposal, history)} {history.cite(turns)}")
    return best_of(entries, room, "weaker candidate")


def _own(proposals: QuerySet[Proposal], history: History) -> list[Proposal]:
    """One with evidence from another project, or from a turn that was left out, could tell of it."""
    found = Proposal.objects.filter(id__in=proposals.values("id"), project=history.project).exclude(draft="")
    found = found.exclude(kind=Proposal.Kind.REPAIR)
    cited = Session.objects.filter(id__in=among({each for proposal in found for each in proposal.session_ids}))
    foreign = set(cited.exclude(project=history.project).values_list("id", flat=True))
    return [
        proposal
        for proposal in found.best_first()
        if foreign.isdisjoint(proposal.session_ids) and history.withheld.isdisjoint(proposal.turn_uuids)
    ]


def _described(proposal: Proposal, history: History) -> str:
    text = proposal.text if proposal.home == Proposal.Home.RULE else proposal.summary
    kind = "edit" if proposal.kind == Proposal.Kind.REFINEMENT else proposal.home
    return f"{history.line(proposal.name, 70)} ({kind}): {history.line(text, 200)}"
