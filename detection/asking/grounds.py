"""What a proposal of Claude's rests on, as checked. It is kept in the proposal's `details`."""

import msgspec

from detection.models import Proposal
from detection.patterns import Confidence, Kind, Occurrence, Pattern, Quote


class Cited(msgspec.Struct):
    """A turn that exists in the project."""

    session_id: str
    family: str
    turn_uuid: str
    at: int
    text: str  # The start of its message,
    failure: str = ""  # and of a command that went wrong in it, if the draft is about that one.


class Grounds(msgspec.Struct):
    turns: list[Cited] = []
    quotes: list[Quote] = []  # In the user's own wording, whatever the model made of it.
    notes: list[str] = []  # What was changed or left out when it was checked.
    doubts: list[tuple[str, str]] = []  # Passages of the draft that the evidence does not bear out, and how.
    found: list[str] = []  # Its commands and paths that were found. Forgetting looks for their source.
    unrelated: bool = False  # The draft and its turns have no word in common.
    old: str = ""  # For an edit, the lines that the draft takes the place of; empty to add to the end.


def grounds_of(proposal: Proposal) -> Grounds:
    return msgspec.convert(proposal.details.get("grounds", {}), Grounds)


def as_pattern(proposal: Proposal) -> Pattern | None:
    """In the shape in which mined candidates are listed. None once its evidence has been forgotten."""
    if not (turns := grounds_of(proposal).turns) or not proposal.project:
        return None
    return Pattern(
        kind=Kind.RULE if proposal.home in (Proposal.Home.RULE, Proposal.Home.GUARD) else Kind.REQUEST,
        key=proposal.name,
        occurrences=[Occurrence(e.session_id, e.family, proposal.project.id, e.turn_uuid, e.at) for e in turns],
        project_id=proposal.project.id,
        project_path=proposal.project.path,
        confidence=Confidence(proposal.confidence),
        standing=proposal.details["standing"],
        usefulness=proposal.usefulness,
        reason=proposal.details["reason"],
    )
