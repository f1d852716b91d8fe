"""A new rule in an instruction file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from detection.asking.tokens import count_tokens
from detection.guards.drafts import lesson_guard
from detection.models import Proposal
from detection.safety import rule_problems
from ingest.errors import UserError
from ingest.installed import read_instructions
from ingest.installed.other_instructions import other_instructions
from ingest.installed.site import Site
from ingest.vocabulary import CLAUDE_CODE
from skilldash.candidates.controls import controls_context
from skilldash.candidates.joint_rules import joint_rule_plan
from skilldash.candidates.rule_files import rule_plan
from skilldash.candidates.warnings import warnings_for
from skilldash.review.audience import audience_of
from skilldash.review.choices import Choices
from skilldash.review.destinations import destination, project_folder
from skilldash.writer.plans import Plan


def plan_rule(proposal: Proposal, choices: Choices, now: int, coming: Iterable[Path] = ()) -> Plan:
    """`coming` are files that other rules are about to fill."""
    project, (_, unusable) = project_folder(proposal, choices), destination(proposal, choices, "")
    audience, personal = audience_of(proposal, choices), bool(choices.get("personal"))
    site = Site(str(project or "")).filling(coming)
    if audience.is_claude_alone and not site.filled:
        plan = rule_plan(choices.text, project, personal=personal, obstacle=unusable)
    else:
        plan = joint_rule_plan(choices.text, site, audience, personal=personal, obstacle=unusable)
    warnings = warnings_for(proposal, choices) + plan.warnings
    return replace(plan, warnings=warnings, obstacle=next(iter(rule_problems(choices.text)), plan.obstacle))


def rule_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    project = str(project_folder(proposal, choices) or "")
    standing = max((_standing_tokens(each, project) for each in audience_of(proposal, choices).chosen), default=0)
    return controls_context(proposal, choices) | {"standing_tokens": standing, "banned": _banned(proposal)}


def _standing_tokens(client: str, project: str) -> int:
    files = read_instructions(project) if client == CLAUDE_CODE else other_instructions(project, [client])
    return sum(count_tokens(each.sent) for each in files)


def _banned(proposal: Proposal) -> tuple[str, ...]:
    try:
        return lesson_guard(proposal).commands
    except UserError:
        return ()
