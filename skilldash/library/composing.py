"""What accepting an agent proposal would write."""

from dataclasses import replace
from pathlib import Path

from detection.models import Proposal
from detection.safety import BUNDLED, inspect, name_problem
from ingest.installed import Installed, ItemKind, Level, find_installed, read_installed
from ingest.installed.item import Location, parse_item
from skilldash.review.choices import Choices
from skilldash.review.destinations import new_file, project_folder
from skilldash.writer.plans import Plan


def plan_agent(proposal: Proposal, choices: Choices, now: int) -> Plan:
    agent = parse_item(Location(Path(), proposal.name, ItemKind.AGENT, Level.PROJECT), choices.text.encode())
    invalid = agent.problem or agent.ignored or name_problem(agent.name)
    plan = new_file(proposal, choices, "agents", f"{proposal.name if invalid else agent.name}.md")
    project = str(project_folder(proposal, choices) or "")
    items = read_installed([project])
    warnings = [f"Line {each.line}: {each.message}" for each in inspect(choices.text)]
    obstacles = [plan.obstacle, invalid, _name_taken(agent, items, project), _unloadable(agent, items, project)]
    return replace(plan, warnings=tuple(warnings), obstacle=" ".join(filter(None, obstacles)))


def _name_taken(agent: Installed, items: list[Installed], project: str) -> str:
    other = find_installed(items, agent.name, project, agent=True)
    return f"An agent named {agent.name} is already installed. Choose another name." if other else ""


def _unloadable(agent: Installed, items: list[Installed], project: str) -> str:
    """The client would start the agent without such a skill, and say nothing."""
    skills = {name: find_installed(items, name, project) for name in agent.skills if name not in BUNDLED}
    if missing := [name for name, skill in skills.items() if not skill]:
        return f"The agent needs skills that are not installed there: {', '.join(missing)}."
    if hidden := [name for name, skill in skills.items() if skill and not skill.model_invocable]:
        return f"An agent cannot preload a skill that has disable-model-invocation: {', '.join(hidden)}."
    return ""
