"""A new rule in an instruction file."""

from dataclasses import replace
from typing import Any

from detection.asking.tokens import count_tokens
from detection.guards.drafts import lesson_guard
from detection.models import Proposal
from detection.safety import rule_problems
from ingest.errors import UserError
from ingest.installed import read_instructions
from skilldash.candidates.controls import controls_context
from skilldash.candidates.rule_files import rule_plan
from skilldash.candidates.warnings import warnings_for
from skilldash.review.choices import Choices
from skilldash.review.destinations import destination, project_folder
from skilldash.writer.plans import Plan


def plan_rule(proposal: Proposal, choices: Choices, now: int) -> Plan:
    project, (_, unusable) = project_folder(proposal, choices), destination(proposal, choices, "")
    plan = rule_plan(choices.text, project, personal=bool(choices.get("personal")), obstacle=unusable)
    warnings = warnings_for(proposal, choices) + plan.warnings
    return replace(plan, warnings=warnings, obstacle=next(iter(rule_problems(choices.text)), plan.obstacle))


def rule_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    instructions = read_instructions(str(project_folder(proposal, choices) or ""))
    standing = sum(count_tokens(each.sent) for each in instructions)
    return controls_context(proposal, choices) | {"standing_tokens": standing, "banned": _banned(proposal)}


def _banned(proposal: Proposal) -> tuple[str, ...]:
    try:
        return lesson_guard(proposal).commands
    except UserError:
        return ()
