"""A new skill."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from detection.candidates.inbox import pattern_of
from detection.candidates.names import taken_names
from detection.candidates.options import offered_options
from detection.models import Proposal
from detection.safety import name_problem, skill_problems
from detection.safety.splitting import split_skill
from ingest.installed import Installed, listing_cost, read_installed
from ingest.installed.frontmatter import parse
from ingest.models import Project
from skilldash.candidates.controls import ControlsForm, controls_context, settings_of
from skilldash.candidates.warnings import warnings_for
from skilldash.library.budgets import listing_in
from skilldash.models import Change
from skilldash.review.choices import Choices
from skilldash.review.destinations import destination, project_folder
from skilldash.review.forms import Several, Text
from skilldash.writer.plans import FileWrite, Plan


class SkillForm(ControlsForm):
    name = Text(strip=True)  # The plan says what is wrong with one, so that it is kept while it is being typed.
    option = Several()
    text_name = Text(strip=True)
    text_option = Several()


def plan_skill(proposal: Proposal, choices: Choices, now: int) -> Plan:
    name, project = settings_of(proposal, choices).name, project_folder(proposal, choices)
    skills, unusable = destination(proposal, choices, "skills")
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
        "" if choices.text.strip() else "The text is empty, so there is nothing to write.",
        *(
            f"{each.path} already exists and is never overwritten. Choose another name."
            for each in writes
            if os.path.lexists(each.path)
        ),
        name_problem(name, taken),
        *skill_problems(choices.text, name),
        unusable,
    ]
    obstacle = next(filter(None, obstacles), "")
    return Plan(Change.Kind.NEW, skills, tuple(writes), warnings_for(proposal, choices), obstacle)


def skill_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    pattern, project, document = pattern_of(proposal), project_folder(proposal, choices), parse(choices.text)
    description = document.string("description")
    listing = listing_in(installed_near(project), str(project or ""))
    cost = listing_cost(settings_of(proposal, choices).name, description)
    return controls_context(proposal, choices) | {
        "options": offered_options(pattern) if pattern else [],
        "description": description,
        "body": document.body,
        "other_fields": list(_other_fields(document.fields)),
        "listing": listing,
        "cost": cost,
        "room": listing.budget - listing.used - cost,
    }


def installed_near(project: Path | None) -> list[Installed]:
    """What a new skill in that project meets; at user level, it meets every project's."""
    return read_installed([str(project)] if project else Project.objects.values_list("path", flat=True))


def _other_fields(fields: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from value.items()
        elif key not in ("name", "description"):
            yield key, value
