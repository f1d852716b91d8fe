"""Versions of the user's that were discarded, replaced or could not be saved. Each can be brought back."""

from copy import copy
from dataclasses import replace
from secrets import token_hex

import msgspec

from detection.models import Proposal
from ingest.errors import UserError
from skilldash.review.choices import OPEN_STATES, Choices, save_choices, saved_choices
from skilldash.review.planners import revised

_KEPT = 10
_DISCARDED = "Discarded"


class Version(msgspec.Struct):
    key: str
    why: str
    at: int
    home: str
    choices: Choices

    @property
    def was_discarded(self) -> bool:
        return self.why == _DISCARDED

    @property
    def settings(self) -> list[tuple[str, str]]:
        """What it holds besides its text."""
        named = {"folder": [self.choices.folder], **self.choices.fields}
        return [(name.partition("-")[0], ", ".join(values)) for name, values in named.items() if any(values)]


def versions_aside(proposal: Proposal) -> list[Version]:
    """Newest first."""
    return msgspec.convert(proposal.set_aside, list[Version])


def set_aside(proposal: Proposal, choices: Choices, why: str, now: int, key: str = "") -> str:
    """Returns its key. It takes the place of one with that key, so a tab that goes on typing leaves only its last."""
    choices = replace(choices, name=choices.name or proposal.name, scope=choices.scope or proposal.scope)
    new = Version(key or token_hex(8), why, now, proposal.home, choices)
    _store(proposal, [new, *(each for each in versions_aside(proposal) if each.key != new.key)][:_KEPT])
    return new.key


def replace_choices(proposal: Proposal, choices: Choices, why: str, now: int) -> str:
    """Returns the key under which the user's own version was set aside, if they had one."""
    require_open(proposal)
    key = set_aside(proposal, saved_choices(proposal), why, now) if proposal.edited or proposal.choices else ""
    save_choices(proposal, choices)
    return key


def discard(proposal: Proposal, now: int) -> str:
    untouched = copy(proposal)
    untouched.choices = {}  # They may have given it another planner.
    return replace_choices(proposal, revised(untouched, Choices(proposal.draft)), _DISCARDED, now)


def bring_back(proposal: Proposal, key: str, now: int) -> None:
    """A second click finds nothing to bring back."""
    require_open(proposal)
    versions = versions_aside(proposal)
    if not (wanted := next((each for each in versions if each.key == key), None)):
        return
    if wanted.home != proposal.home:
        raise UserError(f"That version is of a {wanted.home}. Make {proposal.name} a {wanted.home} again first.")
    _store(proposal, [each for each in versions if each is not wanted])
    replace_choices(proposal, wanted.choices, "Replaced by one that was brought back", now)


def require_open(proposal: Proposal) -> None:
    if proposal.state not in OPEN_STATES:
        raise UserError(f"{proposal.name} is {proposal.state}; return it to the inbox before changing it.")
    require_apart(proposal)


def require_apart(proposal: Proposal) -> None:
    if whole := proposal.joined_to:
        raise UserError(f"{proposal.name} is joined to {whole.name}, and is decided with it until you separate them.")


def _store(proposal: Proposal, versions: list[Version]) -> None:
    proposal.set_aside = msgspec.to_builtins(versions)
    Proposal.objects.filter(id=proposal.id).update(set_aside=proposal.set_aside)
