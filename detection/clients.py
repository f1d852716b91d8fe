"""Which agents a lesson came from, and whether it holds for one of them alone."""

import re
from collections import Counter
from collections.abc import Iterable

from detection.models import Proposal
from ingest.clients import CLIENTS, Client
from ingest.models import Call, Session
from ingest.privacy.loss import among
from ingest.vocabulary import CLAUDE_CODE

_TOOL_NAME = re.compile(r"\b(?:[A-Za-z]+(?:_+[A-Za-z0-9-]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+)\b|\b\w+(?=`? tool\b)")
# As the head of its phrase: in "the sandbox keys" it only says which keys.
_SANDBOX = r"sandbox\b(?![ -](?!(?:and|as|because|for|if|in|is|on|or|so|to|when|where|with)\b)\w)"
_CONFINES = r"(?:block|den[iy]|forbid|prevent|refus|restrict)\w*"
_LACKS = r"(?:has no|lacks) (?:network|internet|write)|can(?:no|')t (?:reach|write|connect)|is read-only"
# Many services have a sandbox too. An agent's is the one that gets in the way of commands.
_AGENTS_SANDBOX = re.compile(
    rf"(?i)\b(?:outside(?: of)?|out of|without|bypass|disable|escape|{_CONFINES} by) (?:the |its )?{_SANDBOX}"
    rf"|\byour {_SANDBOX}|\b(?:the|your) sandbox (?:{_CONFINES}|{_LACKS})|\bunsandboxed\b"
)
# What the system says when a sandbox refuses. Elsewhere than in one, these are seldom the same error every time.
_CONFINED = re.compile(
    r"(?i)operation not permitted|read-only file system|\bE(?:PERM|ROFS|AI_AGAIN)\b|could(?: not|n't) resolve host"
    r"|temporary failure in name resolution|network is unreachable"
)


def sessions_by_client(session_ids: Iterable[str]) -> dict[str, int]:
    """In the order of `CLIENTS`, with a family of forks as one, and without those that are hidden."""
    shown = Session.objects.filter(id__in=among(session_ids), project__excluded=False)
    families = set(shown.values_list("client", "family"))
    counts = Counter(client for client, _ in families)
    return {client: counts[client] for client in CLIENTS if client in counts}


def sessions_by_agent(session_ids: Iterable[str]) -> dict[str, int]:
    """By name, to be shown. Empty where it is all Claude Code's."""
    counts = sessions_by_client(session_ids)
    return {CLIENTS[id].name: count for id, count in counts.items()} if counts.keys() - {CLAUDE_CODE} else {}


def clients_of_evidence(proposal: Proposal) -> list[str]:
    cited = Session.objects.filter(id__in=among(proposal.session_ids))
    return list(cited.values_list("client", flat=True).distinct())


def bound_client(proposal: Proposal) -> str:
    """The one agent whose tools, flags or sandbox the draft is about. Empty for a lesson that any agent can follow."""
    clients = [CLIENTS[each] for each in clients_of_evidence(proposal) if each in CLIENTS]
    draft, named = proposal.draft, set(_TOOL_NAME.findall(proposal.draft))
    calls = Call.objects.filter(session__in=among(proposal.session_ids), name__in=named)
    owners = set(calls.values_list("session__client", flat=True).distinct()) if named else set()
    owners |= {each.id for each in clients if _uses_words_of(each, draft, named)}
    if not owners and _AGENTS_SANDBOX.search(draft):
        owners = {each.id for each in clients if each.sandbox_words}
    if not owners and len(clients) == 1 and clients[0].sandbox_words and _CONFINED.search(draft):
        return clients[0].id
    return owners.pop() if len(owners) == 1 else ""


def _uses_words_of(client: Client, text: str, tools: set[str]) -> bool:
    """People type a tool's name in any case."""
    words = "|".join(map(re.escape, (*client.tool_words, *client.sandbox_words, f"{client.name} sandbox")))
    is_said = re.search(rf"(?i)(?<![\w/.-])(?:{words}|{re.escape(client.name)}['’]s sandbox)(?![\w/(-]|\.\w)", text)
    return bool(is_said) or not tools.isdisjoint([*client.manners, *client.occasions])
