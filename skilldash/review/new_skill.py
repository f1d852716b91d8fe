"""The plan for a new skill."""

from dataclasses import replace

from detection.models import Proposal
from detection.safety import name_problem
from ingest.installed.frontmatter import parse
from skilldash.review.choices import Choices
from skilldash.review.destinations import new_file
from skilldash.writer.plans import Plan


def plan_skill(proposal: Proposal, choices: Choices, now: int) -> Plan:
    name = parse(choices.text).string("name") or proposal.name
    problem = name_problem(name)
    plan = new_file(proposal, choices, "skills", f"{proposal.name if problem else name}/SKILL.md")
    return replace(plan, obstacle=plan.obstacle or problem)
