"""The agents that a skill or a rule is written for."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from detection.agents_in_use import known_clients
from detection.clients import bound_client
from detection.models import Proposal
from ingest.clients import CLIENTS, client_name
from ingest.errors import UserError
from ingest.installed.in_use import in_order, named, used_clients
from ingest.vocabulary import CLAUDE_CODE
from skilldash.review.choices import Choices
from skilldash.review.destinations import project_folder

FIELD = "client"
NOBODY = "Choose at least one agent to write it for."


class Audience(NamedTuple):
    chosen: tuple[str, ...] = (CLAUDE_CODE,)
    used: tuple[str, ...] = (CLAUDE_CODE,)  # Where it is to be written.
    bound: str = ""  # The one chosen, if the lesson is about its own tools.

    @property
    def is_claude_alone(self) -> bool:
        return self.chosen == self.used == (CLAUDE_CODE,)

    @property
    def avoided(self) -> set[str]:
        return set(self.used) - set(self.chosen)

    def among(self, readers: Iterable[str]) -> tuple[str, ...]:
        """Those of a file's readers that are worth naming."""
        return () if self.is_claude_alone else tuple(in_order({*self.chosen, *self.used}.intersection(readers)))

    def overheard(self, readers: Iterable[str], place: str) -> Iterator[str]:
        if others := self.avoided.intersection(readers):
            yield f"{named(others)} will get it too, by reading {place}."


def audience_of(proposal: Proposal, choices: Choices) -> Audience:
    chosen = in_order(choices.all(FIELD)) if choices.all(FIELD) else usual_clients(proposal, choices)
    used = _used(proposal, choices)
    bound = _bound(proposal) if len(chosen) == 1 and used != chosen else ""
    return Audience(tuple(chosen), tuple(used), bound if bound in chosen else "")


def usual_clients(proposal: Proposal, choices: Choices) -> list[str]:
    """Until the user chooses."""
    if bound := _bound(proposal):
        return [bound]
    used, told = _used(proposal, choices), _told(proposal, choices)
    return [each for each in used if each not in told] or used


def audience_context(proposal: Proposal, choices: Choices) -> dict[str, Any]:
    """Someone who has only Claude Code is not asked."""
    chosen = audience_of(proposal, choices).chosen
    is_asked = {*known_clients(), *chosen} != {CLAUDE_CODE} or not chosen
    return {
        "client_boxes": [(id, client.name, id in chosen) for id, client in CLIENTS.items() if is_asked],
        "usual_clients": " ".join(usual_clients(proposal, choices)),
        "bound_client": client_name(_bound(proposal)),
        "told_clients": _told(proposal, choices),
        "for_claude": CLAUDE_CODE in chosen,
    }


def parse_clients(text: str) -> list[str]:
    """The value of `--for`."""
    names = text.replace(",", " ").split()
    if names == ["all"]:
        return list(CLIENTS)
    if not names or not set(names) <= set(CLIENTS):
        raise UserError(f"--for takes all, or any of {', '.join(CLIENTS)} with commas between, not {text!r}.")
    return in_order(names)


def _bound(proposal: Proposal) -> str:
    """A lesson for any agent that is joined to it makes the whole one for any."""
    bound = bound_client(proposal)
    return bound if bound and all(bound_client(each) == bound for each in proposal.joined.all()) else ""


def _told(proposal: Proposal, choices: Choices) -> list[str]:
    """Those whose instructions say it already. That is known only of the lesson by itself, in its own project."""
    told: list[str] = proposal.details.get("pattern", {}).get("told", [])
    is_own = proposal.project and str(project_folder(proposal, choices)) == proposal.project.path
    return told if told and is_own and not proposal.joined.exists() else []


def _used(proposal: Proposal, choices: Choices) -> list[str]:
    """A folder without sessions stands in for the proposal's own project."""
    project = project_folder(proposal, choices)
    return used_clients(str(project), proposal.project.path if proposal.project else "") if project else used_clients()
