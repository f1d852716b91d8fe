"""Each kind of proposal has a planner, which says what accepting it would write, and a page."""

from collections.abc import Callable
from typing import Any, NamedTuple

from detection.models import Proposal
from skilldash.review.choices import Choices
from skilldash.review.new_skill import plan_skill
from skilldash.writer.plans import Plan


class Planner(NamedTuple):
    plan: Callable[[Proposal, Choices, int], Plan]
    template: str = "review/proposal.html"
    context: Callable[[Proposal, Choices, Plan], dict[str, Any]] | None = None


PLANNERS: dict[str, Planner] = {
    "skill": Planner(plan_skill),
}


def planner_for(proposal: Proposal) -> Planner:
    return PLANNERS[proposal.kind if proposal.kind == Proposal.Kind.REFINEMENT else proposal.home]


def plan_for(proposal: Proposal, choices: Choices, now: int) -> Plan:
    return planner_for(proposal).plan(proposal, choices, now)
