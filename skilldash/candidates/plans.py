"""What accepting a candidate would write."""

import os
from dataclasses import replace
from pathlib import Path

from detection.candidates.names import taken_names
from detection.models import Proposal
from detection.safety import name_problem, rule_problems, skill_problems
from detection.safety.splitting import split_skill
from ingest.installed import Installed, read_installed
from ingest.models import Project
from skilldash.candidates.controls import settings_of
from skilldash.candidates.rule_files import rule_plan
from skilldash.candidates.warnings import warnings_for
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.review.destinations import destination, project_folder
from skilldash.writer.plans import FileWrite, Plan


def plan_skill(proposal: Proposal, choices: Choices, now: int) -> Plan:
    name, project = settings_of(proposal, choices).name, project_folder(proposal, choices)
    skills, obstacle = destination(proposal, choices, "skills")
    folder = skills / (proposal.name if name_problem(name) else name)
    contents = split_skill(choices.text)
    if project and choices.get("personal"):
        contents[".gitignore"] = "*\n"  # It ignores itself too, so git sees nothing of the folder.
    writes = [
        FileWrite(folder / path, None, text.encode(errors="replace"), executable=path.startswith("scripts/"))
        for path, text in contents.items()
    ]
    taken = taken_names(installed_near(project), "project" if project else "user", str(project or ""))
    obstacles = [
        *(
            f"{each.path} already exists and is never overwritten. Choose another name."
            for each in writes
            if os.path.lexists(each.path)
        ),
        name_problem(name, taken),
        *skill_problems(choices.text, name),
        obstacle,
    ]
    return Plan(Change.Kind.NEW, skills, tuple(writes), warnings_for(proposal, choices), _first(obstacles))


def plan_rule(proposal: Proposal, choices: Choices, now: int) -> Plan:
    project, (_, unusable) = project_folder(proposal, choices), destination(proposal, choices, "")
    plan = rule_plan(choices.text, project, personal=bool(choices.get("personal")), obstacle=unusable)
    warnings = warnings_for(proposal, choices) + plan.warnings
    return replace(plan, warnings=warnings, obstacle=_first([*rule_problems(choices.text), plan.obstacle]))


def installed_near(project: Path | None) -> list[Installed]:
    """What a new skill in that project meets; at user level, it meets every project's."""
    return read_installed([str(project)] if project else Project.objects.values_list("path", flat=True))


def _first(obstacles: list[str]) -> str:
    return next(filter(None, obstacles), "")
