"""Which of a group's skills an agent can have, and why it may not be worth proposing."""

from collections.abc import Iterator
from dataclasses import dataclass

from detection.composition.drafting import Step, step_of
from detection.composition.groups import Group
from detection.composition.milestones import milestone
from detection.composition.sittings import Place
from detection.composition.work import Work, work_of
from detection.findings import preload_problem
from ingest.vocabulary import Tool

_NEEDED_USER = 1 / 3  # A correction now and then is no part of a job, and more than this is.
_IN_ORDER = 2 / 3
_LOOKERS = ("Explore", "Plan")  # The agent can do its own looking.
# They have no file to read this from.
_BUNDLED = {
    "code-review": "Reviews the changes for bugs.",
    "review": "Reviews a pull request.",
    "security-review": "Reviews the changes for security problems.",
    "simplify": "Simplifies the changed code.",
}


@dataclass(frozen=True)
class Assessment:
    group: Group  # Without the skills that are left out.
    steps: list[Step]
    work: Work
    left_out: list[str]  # A sentence for each.
    objections: list[str]  # Any of them keeps it out of the inbox.
    draftable: bool  # Installing what is missing would be enough for the client to preload its skills.


def assess(place: Place, whole: Group) -> Assessment:
    problems = {skill: preload_problem(skill, place.shelf.items, place.shelf.project) for skill in whole.skills}
    group = Group(_kept(whole.order()[0], problems), whole.sittings)
    work, missing = work_of(group), place.missing(group.skills)
    steps = [_step(place, skill, work) for skill in group.order()[0]]
    left_out = [
        f"{skill} is left out: it {problem.removesuffix(' there')}."
        for skill, problem in problems.items()
        if skill not in group.skills
    ]
    barred = [f"{skill} {problems[skill]}." for skill in group.skills if problems[skill] and skill not in missing]
    absent = [f"Not on this machine: {', '.join(missing)}."] if missing else []
    vague = [
        f"{step.skill} has no description that says what it is for."
        for step in steps
        if not (step.purpose or step.occasion or problems[step.skill])
    ]
    # Skills that the user types one after another work on the conversation so far, which an agent would not have.
    chain = place.chain_of(group.skills)
    chained = [f"You run these yourself, in one order, so the job is proposed as the skill {chain}."] if chain else []
    objections = [*_of_the_job(group, work), *absent, *barred, *vague, *chained]
    return Assessment(group, steps, work, left_out, objections, not barred)


def _kept(order: tuple[str, ...], problems: dict[str, str]) -> tuple[str, ...]:
    """What comes before or after the agent can be left to whoever calls it. A step in the middle cannot."""
    usable = [at for at, skill in enumerate(order) if not problems[skill]]
    return tuple(sorted(order[usable[0] : usable[-1] + 1] if len(usable) > 1 else order))


def _step(place: Place, skill: str, work: Work) -> Step:
    found = next(iter(place.shelf.find([skill])), None)
    described = found.description if found and found.frontmatter.get("description") else ""
    return step_of(
        skill,
        described if found else _BUNDLED.get(skill, ""),
        when_to_use=found.when_to_use if found else "",
        milestone=milestone(skill, found.body if found else "", work.jobs),
    )


def _of_the_job(group: Group, work: Work) -> Iterator[str]:
    total = len(work.jobs)
    if (count := sum(job.needed_user for job in work.jobs)) > _NEEDED_USER * total:
        yield f"You answered or steered in the middle in {count} of {total} sessions, and an agent cannot ask you."
    split = sum(
        any(each.tool == Tool.DELEGATE and each.target not in _LOOKERS for each in job.calls) for job in work.jobs
    )
    if split * 2 > total:
        yield f"The work was split among other agents in {split} of {total} sessions, and this one would work alone."
    if (in_order := group.order()[1]) < _IN_ORDER * group.count:
        yield f"The skills have no usual order: this one held in {in_order} of {group.count} sessions."
