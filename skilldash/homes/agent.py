"""A new agent."""

from dataclasses import replace
from pathlib import Path

from detection.agents_in_use import claude_code_alone
from detection.findings import preload_problem
from detection.models import Proposal
from detection.safety import inspect, name_problem
from ingest.installed import Installed, ItemKind, Level, find_installed, read_installed
from ingest.installed.item import Location, parse_item
from skilldash.review.choices import Choices
from skilldash.review.destinations import new_file, project_folder
from skilldash.writer.plans import Plan


def plan_agent(proposal: Proposal, choices: Choices, now: int) -> Plan:
    agent = _agent(proposal, choices)
    invalid = agent.problem or agent.ignored or name_problem(agent.name)
    plan = new_file(proposal, choices, "agents", f"{proposal.name if invalid else agent.name}.md")
    project = str(project_folder(proposal, choices) or "")
    items = read_installed([project])
    warnings = [f"Line {each.line}: {each.message}" for each in inspect(choices.text)]
    warnings += claude_code_alone("A subagent", project)
    obstacles = [plan.obstacle, invalid, _name_taken(agent, items, project), _unloadable(agent, items, project)]
    return replace(plan, warnings=tuple(warnings), obstacle=" ".join(filter(None, obstacles)))


def revise_agent(proposal: Proposal, choices: Choices) -> Choices:
    name = _agent(proposal, choices).name
    return replace(choices, name="" if name_problem(name) else name, made=bool(choices.folder))


def _agent(proposal: Proposal, choices: Choices) -> Installed:
    return parse_item(Location(Path(), proposal.name, ItemKind.AGENT, Level.PROJECT), choices.text.encode())


def _name_taken(agent: Installed, items: list[Installed], project: str) -> str:
    other = find_installed(items, agent.name, project, agent=True)
    return f"An agent named {agent.name} is already installed. Choose another name." if other else ""


def _unloadable(agent: Installed, items: list[Installed], project: str) -> str:
    problems = ((skill, preload_problem(skill, items, project)) for skill in agent.skills)
    return " ".join(f"The agent needs {skill}, which {problem}." for skill, problem in problems if problem)
