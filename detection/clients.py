"""Which agents a lesson came from, and whether it holds for one of them alone."""

import re
from collections import Counter
from collections.abc import Iterable

from detection.models import Proposal
from ingest.clients import CLIENTS
from ingest.models import Call, Session
from ingest.privacy.loss import among

_TOOL_NAME = re.compile(r"\b(?:[A-Za-z]+(?:_+[A-Za-z0-9-]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+)\b|\b\w+(?=`? tool\b)")
_SANDBOX = re.compile(r"(?i)\b(?:the|your|its) sandbox\b|\bsandbox(?:ed|ing)\b|\bescalated permissions\b")


def sessions_by_client(session_ids: Iterable[str]) -> dict[str, int]:
    """In the order of `CLIENTS`, with a family of forks as one, and without those that are hidden."""
    shown = Session.objects.filter(id__in=among(session_ids), project__excluded=False)
    families = set(shown.values_list("client", "family"))
    counts = Counter(client for client, _ in families)
    return {client: counts[client] for client in CLIENTS if client in counts}


def clients_of_evidence(proposal: Proposal) -> list[str]:
    cited = Session.objects.filter(id__in=among(proposal.session_ids))
    return list(cited.values_list("client", flat=True).distinct())


def bound_client(proposal: Proposal) -> str:
    """The one agent whose tools, flags or sandbox the draft is about. Empty for a lesson that any agent can follow."""
    clients, named = clients_of_evidence(proposal), set(_TOOL_NAME.findall(proposal.draft))
    calls = Call.objects.filter(session__in=among(proposal.session_ids), name__in=named)
    owners = set(calls.values_list("session__client", flat=True).distinct()) if named else set()
    owners |= {each for each in clients if named.intersection([*CLIENTS[each].manners, *CLIENTS[each].occasions])}
    if len(clients) == 1 and _SANDBOX.search(proposal.draft):
        return clients[0]
    return owners.pop() if len(owners) == 1 else ""
