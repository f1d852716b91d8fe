"""What Ask Claude adds to a proposal's page."""

from typing import Any

from detection.asking.grounds import grounds_of
from detection.models import Proposal

_TURNS_SHOWN = 12


def doubts_in(proposal: Proposal, text: str) -> list[str]:
    """A passage that the user has taken out is no longer in doubt."""
    flat = " ".join(text.replace("\\\n", " ").split())
    return [f"Not borne out: “{passage}” {how}." for passage, how in grounds_of(proposal).doubts if passage in flat]


def grounds_context(proposal: Proposal) -> dict[str, Any]:
    if not proposal.by_claude:
        return {}
    grounds = grounds_of(proposal)
    latest = grounds.turns[::-1]
    return {
        "grounds": grounds,
        "why": proposal.details.get("why", ""),
        "cited": latest[:_TURNS_SHOWN],
        "more_cited": latest[_TURNS_SHOWN:],
        "replaced": proposal.replaced.exclude(id__in=Proposal.objects.in_sight().values("id")).order_by("name"),
    }
