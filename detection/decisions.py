"""What the user has accepted and dismissed, as the ranking needs it."""

from detection.models import Proposal
from detection.selection.taste import Taste, sort_by, taste_of


def users_taste() -> Taste:
    decided = Proposal.objects.mined().filter(state__in=(Proposal.State.ACCEPTED, Proposal.State.DISMISSED))
    rows = decided.values_list("kind", "details__pattern__kind", "details__pattern__features", "state")
    return taste_of(
        (sort_by(pattern_kind or kind, features or {}), state == Proposal.State.ACCEPTED)
        for kind, pattern_kind, features, state in rows
    )
