"""The table of homes. Each has a form, a planner, which says what accepting would write, and a page."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from detection.models import Proposal
from ingest.errors import UserError
from skilldash.candidates.controls import ControlsForm, revise
from skilldash.failures import explain
from skilldash.guards.plans import plan_guard
from skilldash.homes import addition, agent, edit, guard, refinement, repair, rule, skill
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.review.forms import ChoicesForm
from skilldash.writer.plans import Plan


class Planner(NamedTuple):
    plan: Callable[[Proposal, Choices, int], Plan]
    template: str = "review/proposal.html"
    context: Callable[[Proposal, Choices, Plan], dict[str, Any]] | None = None
    revise: Callable[[Proposal, Choices], Choices] | None = None  # Turns what the form holds into what is saved.
    renew: Callable[[Proposal, int], bool] | None = None  # Follows a changed file, and says whether it had to.
    form: type[ChoicesForm] = ChoicesForm


PLANNERS: dict[str, Planner] = {
    "skill": Planner(skill.plan_skill, "candidates/candidate.html", skill.skill_context, revise, form=skill.SkillForm),
    "rule": Planner(rule.plan_rule, "candidates/candidate.html", rule.rule_context, revise, form=ControlsForm),
    "addition": Planner(addition.plan_addition, "candidates/addition.html", addition.addition_context),
    "guard": Planner(plan_guard, "guards/proposal.html", guard.guard_context, guard.revise_guard, form=guard.GuardForm),
    "agent": Planner(agent.plan_agent, "agents/proposal.html", revise=agent.revise_agent),
    "refinement": Planner(
        refinement.plan_refinement,
        "library/refinement.html",
        refinement.refinement_context,
        refinement.revise_refinement,
        refinement.renew,
        refinement.RefinementForm,
    ),
    "repair": Planner(
        repair.plan_repair, "library/repair.html", repair.repair_context, renew=repair.renew, form=repair.RepairForm
    ),
    "edit": Planner(edit.plan_edit, "asking/edit.html", edit.edit_context),
}


def planner_for(proposal: Proposal) -> Planner:
    if proposal.kind == Proposal.Kind.REFINEMENT:
        return PLANNERS["edit" if proposal.by_claude else "refinement"]
    if proposal.kind == Proposal.Kind.REPAIR:
        return PLANNERS["repair"]
    return PLANNERS["addition" if proposal.added_to else proposal.home]


def revised(proposal: Proposal, choices: Choices) -> Choices:
    if revise := planner_for(proposal).revise:
        return revise(proposal, choices)
    return replace(choices, made=bool(choices.fields or choices.folder))


class NoPlan(Plan):
    """Stands in when planning fails: a file that cannot be read must not hide its proposal, or the others."""


def plan_for(proposal: Proposal, choices: Choices, now: int) -> Plan:
    try:
        return planner_for(proposal).plan(proposal, choices, now)
    except (UserError, OSError) as error:
        return NoPlan(Change.Kind.NEW, Path(), (), obstacle=explain(error))
