"""A new skill."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from detection.agents_in_use import known_clients
from detection.candidates.inbox import pattern_of
from detection.candidates.names import taken_names
from detection.candidates.options import offered_options
from detection.models import Proposal
from detection.safety import name_problem, skill_problems
from detection.safety.splitting import split_skill
from detection.safety.telling_names import telling_name, vague_name
from ingest.installed import Installed, listing_cost, read_installed
from ingest.installed.frontmatter import parse
from ingest.models import Project
from skilldash.candidates.controls import ControlsForm, controls_context, settings_of
from skilldash.candidates.skill_files import skill_folders, skill_plan
from skilldash.candidates.skill_warnings import other_agents_warnings
from skilldash.candidates.warnings import warnings_for
from skilldash.library.budgets import listing_in
from skilldash.review.audience import NOBODY, audience_of
from skilldash.review.choices import Choices
from skilldash.review.destinations import folder_problem, project_folder
from skilldash.review.forms import Several, Text
from skilldash.writer.plans import Plan


class SkillForm(ControlsForm):
    name = Text(strip=True)  # The plan says what is wrong with one, so that it is kept while it is being typed.
    option = Several()
    text_name = Text(strip=True)
    text_option = Several()


def plan_skill(proposal: Proposal, choices: Choices, now: int) -> Plan:
    name, project = settings_of(proposal, choices).name, project_folder(proposal, choices)
    audience, personal = audience_of(proposal, choices), bool(choices.get("personal"))
    contents = split_skill(choices.text)
    if project and personal:
        contents[".gitignore"] = "*\n"  # It ignores itself too, so git sees nothing of the folder.
    plan = skill_plan(proposal.name if name_problem(name) else name, contents, project, audience, personal)
    taken = taken_names(installed_near(project, audience.chosen), "project" if project else "user", str(project or ""))
    obstacles = [
        "" if choices.text.strip() else "The text is empty, so there is nothing to write.",
        "" if audience.chosen else NOBODY,
        *(
            f"{each.path} already exists and is never overwritten. Choose another name."
            for each in plan.writes
            if each.before is None and os.path.lexists(each.path)
        ),
        name_problem(name, taken),
        *skill_problems(choices.text, name),
        *(folder_problem(each, project, choices) for each in skill_folders(audience, project)),
    ]
    elsewhere = () if name_problem(name) else other_agents_warnings(name, choices.text, audience.chosen, project)
    warnings = (*warnings_for(proposal, choices), *plan.warnings, *elsewhere)
    return replace(plan, warnings=warnings, obstacle=next(filter(None, obstacles), ""))


def skill_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    pattern, project, document = pattern_of(proposal), project_folder(proposal, choices), parse(choices.text)
    description = document.string("description")
    listing = listing_in(installed_near(project), str(project or ""))
    name = settings_of(proposal, choices).name
    cost = listing_cost(name, description)
    is_vague = vague_name(name, description, audience_of(proposal, choices).chosen)
    return controls_context(proposal, choices) | {
        "options": offered_options(pattern) if pattern else [],
        "description": description,
        "better_name": telling_name(name, description) if is_vague else "",
        "body": document.body,
        "other_fields": list(_other_fields(document.fields)),
        "listing": listing,
        "cost": cost,
        "room": listing.budget - listing.used - cost,
    }


def installed_near(project: Path | None, clients: Iterable[str] = ()) -> list[Installed]:
    """What a new skill in that project meets; at user level, it meets every project's."""
    projects = [str(project)] if project else Project.objects.values_list("path", flat=True)
    return read_installed(projects, {*known_clients(), *clients})


def _other_fields(fields: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from value.items()
        elif key not in ("name", "description"):
            yield key, value
