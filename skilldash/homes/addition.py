"""Lines that the user adds to an installed skill. It is their own edit, so no limit on refinement applies."""

from pathlib import Path
from typing import Any

from detection.agents_in_use import known_clients
from detection.candidates.merging import with_lesson
from detection.models import Proposal
from ingest.installed import Installed, ItemKind, installed_for, read_installed
from ingest.installed.in_use import named
from skilldash.candidates.controls import controls_context
from skilldash.candidates.warnings import warnings_for
from skilldash.models import Change
from skilldash.review.audience import audience_of
from skilldash.review.choices import Choices
from skilldash.review.destinations import project_folder
from skilldash.writer.plans import FileWrite, Plan


def skills_for(proposal: Proposal, choices: Choices) -> list[Installed]:
    """Those that load where the lesson holds, and that can be changed."""
    project = str(project_folder(proposal, choices) or "")
    items = installed_for(read_installed([project], known_clients()), project)
    skills = (each for each in items if each.kind == ItemKind.SKILL and each.loaded and each.writable)
    return sorted(skills, key=lambda each: each.name)


def plan_addition(proposal: Proposal, choices: Choices, now: int) -> Plan:
    if not (skill := _skill(proposal, choices)):
        gone = f"{choices.get('into')} is gone, or can no longer be changed. Keep this proposal apart instead."
        return Plan(Change.Kind.EDIT, Path(), (), obstacle=gone)
    text, warnings = with_lesson(skill.text, choices.text), warnings_for(proposal, choices)
    if not skill.project and not proposal.for_all_projects:
        warnings += (f"{skill.name} is used in every project, but this lesson is one project's.",)
    if missed := set(audience_of(proposal, choices).chosen) - set(skill.clients):
        warnings += (f"{skill.name} is not loaded by {named(missed)}. You can share it from the Library.",)
    nothing = f"{skill.name} already holds these lines." if choices.text.strip() else "There are no lines to add."
    write = FileWrite(skill.path, skill.text.encode(), text.encode(errors="replace"))
    return Plan(Change.Kind.EDIT, skill.boundary, (write,), warnings, nothing if text == skill.text else "")


def addition_context(proposal: Proposal, choices: Choices, plan: Plan) -> dict[str, Any]:
    return controls_context(proposal, choices) | {"skill": _skill(proposal, choices)}


def _skill(proposal: Proposal, choices: Choices) -> Installed | None:
    return next((each for each in skills_for(proposal, choices) if str(each.path) == choices.get("into")), None)
