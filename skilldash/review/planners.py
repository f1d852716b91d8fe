"""Each kind of proposal has a planner, which says what accepting it would write, and a page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from detection.models import Proposal
from ingest.errors import UserError
from skilldash.asking.edits import edit_context, plan_edit
from skilldash.candidates.controls import revise
from skilldash.candidates.page import page_context
from skilldash.candidates.plans import plan_rule, plan_skill
from skilldash.failures import explain
from skilldash.guards.page import guard_context, revise_guard
from skilldash.guards.plans import plan_guard
from skilldash.library import composing, refining, repairing
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.writer.plans import Plan


class Planner(NamedTuple):
    plan: Callable[[Proposal, Choices, int], Plan]
    template: str = "review/proposal.html"
    context: Callable[[Proposal, Choices, Plan], dict[str, Any]] | None = None
    revise: Callable[[Proposal, Choices], Choices] | None = None  # Lets the page's controls rewrite the text.
    renew: Callable[[Proposal, int], bool] | None = None  # Follows a changed file, and says whether it had to.


PLANNERS: dict[str, Planner] = {
    "skill": Planner(plan_skill, "candidates/candidate.html", page_context, revise),
    "rule": Planner(plan_rule, "candidates/candidate.html", page_context, revise),
    "guard": Planner(plan_guard, "guards/proposal.html", guard_context, revise_guard),
    "agent": Planner(composing.plan_agent, "agents/proposal.html"),
    "refinement": Planner(
        refining.plan_refinement, "library/refinement.html", refining.refinement_context, renew=refining.renew
    ),
    "repair": Planner(repairing.plan_repair, "library/repair.html", repairing.repair_context, renew=repairing.renew),
    "edit": Planner(plan_edit, "asking/edit.html", edit_context),
}


def planner_for(proposal: Proposal) -> Planner:
    if proposal.kind == Proposal.Kind.REFINEMENT:
        return PLANNERS["edit" if proposal.by_claude else "refinement"]
    return PLANNERS["repair" if proposal.kind == Proposal.Kind.REPAIR else proposal.home]


def revised(proposal: Proposal, choices: Choices) -> Choices:
    planner = planner_for(proposal)
    return planner.revise(proposal, choices) if planner.revise else choices


class NoPlan(Plan):
    """Stands in when planning fails: a file that cannot be read must not hide its proposal, or the others."""


def plan_for(proposal: Proposal, choices: Choices, now: int) -> Plan:
    try:
        return planner_for(proposal).plan(proposal, choices, now)
    except (UserError, OSError) as error:
        return NoPlan(Change.Kind.NEW, Path(), (), obstacle=explain(error))
