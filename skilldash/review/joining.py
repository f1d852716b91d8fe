"""Putting a lesson together with another: with a second proposal, or with a skill that is installed."""

from dataclasses import replace
from hashlib import sha256

from django.db.models import F, Q, QuerySet

from detection.candidates.homes import moved
from detection.candidates.merging import as_section, with_lesson, without_lesson
from detection.models import Proposal
from ingest.errors import UserError
from skilldash.homes.addition import skills_for
from skilldash.review.choices import OPEN_STATES, Choices, save_choices, saved_choices
from skilldash.review.inbox import listed
from skilldash.review.planners import revised
from skilldash.review.set_aside import replace_choices, require_open, set_aside, versions_aside

_TEXT_HOMES = (Proposal.Home.SKILL, Proposal.Home.RULE)


def can_be_joined(proposal: Proposal) -> bool:
    is_lesson = proposal.kind == Proposal.Kind.CANDIDATE and proposal.home in _TEXT_HOMES
    return is_lesson and not (proposal.added_to or proposal.joined_to_id)


def partners(proposal: Proposal) -> QuerySet[Proposal]:
    """The open skills and rules for the same place."""
    place = Q(scope=proposal.scope) & (Q() if proposal.for_all_projects else Q(project=proposal.project))
    lessons = listed().filter(place, kind=Proposal.Kind.CANDIDATE, home__in=_TEXT_HOMES, state__in=OPEN_STATES)
    return lessons.exclude(id=proposal.id).exclude(draft="").exclude(choices__fields__has_key="into")


def join(proposal: Proposal, other_id: str, now: int) -> None:
    """The other's lines go into this one's text. It leaves the inbox unchanged, and shares this one's fate."""
    require_open(proposal)
    choices = saved_choices(proposal)
    if other_id in choices.all("joined"):
        return
    if not can_be_joined(proposal) or not (other := partners(proposal).filter(id=other_id).first()):
        raise UserError("Choose another open skill or rule for the same project to join.")
    if other.joined.exists():
        raise UserError(f"Others are joined to {other.name} already. Open it, and join {proposal.name} from there.")
    if proposal.edited:
        set_aside(proposal, choices, f"Before {other.name} was joined", now, _key_before(other))
    text = with_lesson(choices.text, _lines_for(proposal, other))
    save_choices(proposal, _with(choices, text, joined=[*choices.all("joined"), other.id]))


def separate(proposal: Proposal, other_id: str, now: int) -> None:
    """Lines of the other's that the user has reworded, or had written before, are theirs and stay."""
    require_open(proposal)
    if not (other := proposal.joined.filter(id=other_id).first()):
        return
    choices, rest = saved_choices(proposal), list(proposal.joined.exclude(id=other_id))
    earlier = (each.choices.text for each in versions_aside(proposal) if each.key == _key_before(other))
    own = "\n".join([proposal.draft, *earlier, *(_lines_for(proposal, each) for each in rest)])
    text = without_lesson(choices.text, _lines_for(proposal, other), own)
    set_aside(proposal, choices, f"Before {other.name} was separated", now)
    save_choices(proposal, revised(proposal, _with(choices, text, joined=[each.id for each in rest])))


def separate_across_projects(now: int) -> None:
    """Lessons that were joined while their projects were one."""
    parts = Proposal.objects.filter(joined_to__state__in=OPEN_STATES).exclude(project=F("joined_to__project"))
    for part in parts:
        if (whole := part.joined_to) and not (part.for_all_projects or whole.for_all_projects):
            separate(whole, part.id, now)


def add_to_skill(proposal: Proposal, skill_id: str, now: int) -> None:
    """From now on its text is the lines that the skill gains."""
    choices = saved_choices(proposal)
    skill = next((each for each in skills_for(proposal, choices) if each.id == skill_id), None)
    if skill and proposal.added_to == str(skill.path):
        return
    if not skill or not can_be_joined(proposal):
        raise UserError("Choose one of the installed skills to add it to.")
    added = _with(choices, as_section(choices.text), into=[str(skill.path)])
    replace_choices(proposal, added, f"Before it was to be added to {skill.name}", now)


def _key_before(other: Proposal) -> str:
    return sha256(other.id.encode()).hexdigest()[:16]


def _lines_for(proposal: Proposal, other: Proposal) -> str:
    return as_section((moved(other, proposal.home) if proposal.home == Proposal.Home.RULE else other).text)


def _with(choices: Choices, text: str, **fields: list[str]) -> Choices:
    kept = {name: values for name, values in {**choices.fields, **fields}.items() if values}
    return replace(choices, text=text, fields=kept, made=bool(kept or choices.folder))
