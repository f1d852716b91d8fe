"""An earlier name of what is now in `skilldash.homes`."""

from typing import Any

from detection.models import Proposal
from skilldash.homes.rule import rule_context
from skilldash.homes.skill import skill_context
from skilldash.review.choices import Choices
from skilldash.writer.plans import Plan


def page_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    return (rule_context if proposal.home == Proposal.Home.RULE else skill_context)(proposal, choices, plan)
