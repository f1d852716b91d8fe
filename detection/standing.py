"""What refinements and agent proposals share: the figures of their evidence, and storing it."""

import math
from collections.abc import Collection, Sequence

from detection.decisions import users_taste
from detection.models import Proposal
from detection.selection.features import extent
from detection.selection.scale import chance
from detection.usefulness import currency
from ingest import clock
from ingest.models import Session

OPEN = (Proposal.State.PENDING, Proposal.State.DEFERRED)
_THE_USERS = {
    "id",
    "edited",
    "choices",
    "version",
    "saved_by",
    "set_aside",
    "state",
    "reason",
    "decided_at",
    "deferred_until",
}


def outlived_evidence(proposal: Proposal) -> bool:
    """Retention deletes old sessions, and leaves the proposals that came from them in the inbox."""
    return Session.objects.filter(id__in=proposal.session_ids).count() < len(proposal.session_ids)


def save_evidence(proposal: Proposal) -> None:
    """The user may have edited or decided it since it was loaded, and that stands."""
    if proposal._state.adding:
        proposal.save()
        return
    names = [field.name for field in Proposal._meta.fields if field.name not in _THE_USERS]
    Proposal.objects.filter(id=proposal.id, state__in=OPEN).update(**{name: getattr(proposal, name) for name in names})


def set_evidence(
    proposal: Proposal, session_ids: Collection[str], times: Sequence[int], now: int, *features: str
) -> None:
    """`features` are those of `detection.selection` that it has, apart from its kind and its extent."""
    proposal.session_ids = sorted(session_ids)
    proposal.occurrences = Session.objects.filter(id__in=session_ids).values("family").distinct().count()
    proposal.days = len(set(map(clock.local_date, times)))
    proposal.first_seen, proposal.last_seen = min(times), max(times)
    occurrence = min(1, math.log10(len(times) + 1))
    recency = min(1, max(0.5, 1 - 0.05 * (now - proposal.last_seen) / clock.DAY))
    # The formula of candidates, with full marks for the length and the success that do not apply here.
    proposal.confidence = round(0.4 * occurrence + 0.45 + 0.15 * recency, 3)
    known = dict.fromkeys((proposal.kind, *features), 1.0) | extent(proposal.occurrences, proposal.days)
    shift = users_taste().get(proposal.kind, 0)
    proposal.usefulness = round(chance(known, shift) * currency(proposal.last_seen, now), 4)
