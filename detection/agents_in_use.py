"""The agents whose skills and instructions count, so that someone with one agent sees only its files."""

from collections import defaultdict
from collections.abc import Iterator

from detection.models import Proposal
from detection.patterns import Known
from ingest.installed import Installed, ItemKind, installed_for
from ingest.installed.in_use import in_order, named, present_clients, used_clients
from ingest.installed.instructions import reachable_instructions
from ingest.installed.other_instructions import other_instructions
from ingest.vocabulary import CLAUDE_CODE

WRITTEN_FOR = "written_for"  # In the details of an accepted lesson, unless it was for Claude Code alone.


def known_clients() -> list[str]:
    """Those that the user has, and any that they had a lesson written for."""
    accepted = Proposal.objects.filter(state=Proposal.State.ACCEPTED, details__has_key=WRITTEN_FOR)
    lists = accepted.values_list(f"details__{WRITTEN_FOR}", flat=True)
    return in_order([*present_clients(), *(client for each in lists for client in each)])


def written_for(proposal: Proposal) -> list[str]:
    return in_order(proposal.details.get(WRITTEN_FOR, [CLAUDE_CODE]))


def uses_claude_code(project: str) -> bool:
    return CLAUDE_CODE in used_clients(project)


def claude_code_missing(what: str, project: str) -> str:
    """Why a guard or a subagent cannot be made there; empty if it can."""
    clients = used_clients(project)
    missing = f"{what} works only in Claude Code, and {'this project is used with' if project else 'you use'} "
    return "" if CLAUDE_CODE in clients else f"{missing}{named(clients)}."


def claude_code_alone(what: str, project: str) -> tuple[str, ...]:
    """A warning for a guard or a subagent, where other agents work too."""
    others = set(used_clients(project)) - {CLAUDE_CODE}
    return (f"{what} works only in Claude Code. It changes nothing for {named(others)}.",) if others else ()


def known_in(installed: list[Installed], project: str) -> Iterator[Known]:
    """What any of the project's agents has been told already, and which of them."""
    clients = used_clients(project)
    for item in installed_for(installed, project):
        having = in_order({*item.others, *[CLAUDE_CODE] * item.for_claude}.intersection(clients))
        if item.kind != ItemKind.AGENT and having:
            yield Known(item.name, str(item.path), item.text, tuple(having))
    readers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for client in clients:
        for file in reachable_instructions(project) if client == CLAUDE_CODE else other_instructions(project, [client]):
            readers[str(file.path), file.sent].append(client)
    yield from (Known("", path, text, tuple(having)) for (path, text), having in readers.items())
