"""What the co-activation page shows."""

import math
from dataclasses import dataclass

from detection.composition.assessment import Assessment, assess
from detection.composition.groups import Coactivation, Group, coactivation
from detection.composition.proposals import agent_proposals, can_draft, composed_in, proposal_for
from detection.composition.sittings import Place, load_places
from detection.models import Proposal
from ingest.config import Config
from ingest.errors import UserError
from ingest.installed import Installed
from skilldash.models import Change
from skilldash.review.decisions import standing_change
from skilldash.usage.wording import counted
from skilldash.writer.retiring import retirement_of

_MATRIX = 12  # Skills.
_PAIRS = 20
_SHADES = 4


@dataclass(frozen=True)
class Row:
    group: Group
    order: tuple[str, ...]
    missing: list[str]
    lacks: str  # What it still needs to pass the threshold.
    proposal: Proposal | None
    agent: Installed | None
    assessment: Assessment | None = None  # Only of a group that passes the threshold.

    @property
    def draftable(self) -> bool:
        return bool(self.assessment and can_draft(self.assessment))

    @property
    def retirement(self) -> Change | None:
        """Of the agent that was accepted for it."""
        change = standing_change(self.proposal) if self.proposal else None
        return retirement_of(change) if change else None


@dataclass(frozen=True)
class Cell:
    pair: Group | None
    shade: int = 0
    linked: bool = False


@dataclass(frozen=True)
class Together:
    place: Place
    places: list[Place]
    groups: list[Row]
    pairs: list[Row]  # Those outside the groups.
    everywhere: list[str]
    matrix: list[tuple[str, int, list[Cell]]]  # Each skill, its sessions, and its cells.


def together(items: list[Installed], project: str, config: Config) -> Together | None:
    """Of the project with this id or "user", or else the place where skills meet most; None if they never do."""
    meetings = [(sum(len(each.first_used) > 1 for each in place.sittings), place) for place in load_places(items)]
    places = [place for count, place in sorted(meetings, key=lambda each: (-each[0], not each[1].project)) if count]
    if not places:
        return None
    place = next((each for each in places if _key(each) == project), places[0])
    found, proposals = coactivation(place.sittings, config), agent_proposals()

    def row(group: Group, assessment: Assessment | None = None) -> Row:
        proposal, missing = proposal_for(place, group, proposals), place.missing(group.skills)
        agent = composed_in(place, assessment.group if assessment else group)
        return Row(group, group.order()[0], missing, _lacks(group, config), proposal, agent, assessment)

    rest = [pair for pair in found.pairs if not any(set(pair.skills) <= set(each.skills) for each in found.groups)]
    groups, pairs = [row(group, assess(place, group)) for group in found.groups], list(map(row, rest[:_PAIRS]))
    return Together(place, places, groups, pairs, found.everywhere, _matrix(found, config))


def find_group(items: list[Installed], project: str, skills: list[str], config: Config) -> tuple[Place, Group]:
    for place in load_places(items):
        for group in coactivation(place.sittings, config).groups if _key(place) == project else ():
            if group.skills == tuple(sorted(skills)):
                return place, group
    raise UserError("Those skills are no longer a group, so no agent was drafted.")


def _key(place: Place) -> str:
    return str(place.project.id) if place.project else "user"


def _lacks(group: Group, config: Config) -> str:
    sessions, days = config.coactivation_sessions - group.count, config.coactivation_days - group.span_days
    needs = (("more session", sessions), ("more day", days))
    return " and ".join(counted(count, noun) for noun, count in needs if count > 0)


def _matrix(found: Coactivation, config: Config) -> list[tuple[str, int, list[Cell]]]:
    pairs = {pair.skills: pair for pair in found.pairs}
    paired = list(dict.fromkeys(skill for pair in found.pairs for skill in pair.skills))[:_MATRIX]
    skills = sorted(paired, key=lambda skill: -found.uses[skill])

    def cell(one: str, other: str) -> Cell:
        pair = pairs.get(tuple(sorted((one, other))))
        return (
            Cell(pair, math.ceil(_SHADES * pair.count / found.pairs[0].count), pair.passes(config))
            if pair
            else Cell(None)
        )

    return [(skill, found.uses[skill], [cell(skill, other) for other in skills]) for skill in skills]
