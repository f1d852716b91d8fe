"""Taking forgotten sessions out of patterns and proposals."""

import re
from collections.abc import Iterable, Iterator

from django.db.models import Q

from detection.agents_in_use import WRITTEN_FOR
from detection.models import (
    Ask,
    Effect,
    LastRefresh,
    MinedProject,
    Proposal,
    StoredOccasion,
    StoredPattern,
    ViewedCandidate,
)
from ingest.models import Session
from ingest.privacy.loss import Loss, among
from ingest.text.tokens import UNSPACED

FORGOTTEN = "Its text was removed, because some of its evidence was forgotten."
_TELLING_LENGTH = 10
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_NOT_VERBATIM = re.compile(r"<[\w -]+>|…|\n")


def forget_evidence(loss: Loss) -> None:
    """The next refresh proposes again whatever the remaining sessions still support."""
    for model in (Effect, LastRefresh, StoredPattern, ViewedCandidate):
        model.objects.all().delete()
    touched = [session.encode() for session in loss.sessions | loss.trimmed]
    for signature, data in MinedProject.objects.values_list("signature", "data").iterator(1):
        if any(session in data for session in touched):  # The other projects need not be mined again.
            MinedProject.objects.filter(signature=signature).delete()
    StoredOccasion.objects.filter(session__in=among(loss.trimmed)).delete()
    _forget_asks(loss)
    drawing = {proposal.id for proposal in Proposal.objects.all() if _draws_on(proposal, loss)}
    for proposal in Proposal.objects.all():
        if drawing & {proposal.id, *proposal.joined_ids}:
            _forget_in(proposal, loss)


def _forget_asks(loss: Loss) -> None:
    """A model that is still reading has the forgotten words before it, so its answer is not taken."""
    projects = Session.objects.filter(id__in=among(loss.sessions | loss.trimmed)).values("project")
    asks = Ask.objects.filter(Q(project__in=projects) | Q(project=None)) if projects else Ask.objects.none()
    asks.filter(state=Ask.State.RUNNING).update(state=Ask.State.CANCELLED, problem="Sessions were forgotten meanwhile.")
    asks.update(outcome={})


def _draws_on(proposal: Proposal, loss: Loss) -> bool:
    """The rules and fixes that were merged into a candidate come from sessions that it need not cite."""
    cited = (loss.sessions | loss.trimmed).intersection(proposal.session_ids)
    if cited or loss.turns.intersection(proposal.turn_uuids):
        return True
    passages = set(_passages(proposal.details))
    if proposal.by_claude:
        passages.update(_phrases(f"{proposal.draft}\n{proposal.details.get('why', '')}"))
    return not (passages.isdisjoint(loss.sessions) and passages.isdisjoint(loss.turns)) or any(
        len(passage) >= _TELLING_LENGTH and loss.is_only_source(passage) for passage in passages
    )


def _passages(value: object) -> Iterator[str]:
    """The stretches of text in a JSON value that may have been taken word for word."""
    if isinstance(value, str):
        yield from (" ".join(part.split()).strip(" .,:;!?\"'`") for part in _NOT_VERBATIM.split(value))
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _passages(each)


def _phrases(text: str) -> Iterator[str]:
    """A model has read the whole brief, and can work a few words of any session into a sentence of its own."""
    words = [word.strip(".,:;!?\"'`*()") for word in text.split()]
    yield from (" ".join(words[at : at + 3]) for at in range(len(words)))
    yield from (run[at : at + _TELLING_LENGTH] for run in _UNSPACED_RUN.findall(text) for at in range(len(run)))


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
    proposal.summary = FORGOTTEN
    proposal.details = {key: value for key, value in proposal.details.items() if key == WRITTEN_FOR}
    proposal.choices, proposal.set_aside = {}, []
    proposal.draft = proposal.edited = proposal.revision = ""
    if not proposal.session_ids and proposal.state != Proposal.State.ACCEPTED:
        proposal.name, proposal.reason, proposal.target = f"forgotten-{proposal.id}", "", ""
    proposal.save()
