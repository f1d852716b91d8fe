"""Where a proposal's files go."""

import os
from pathlib import Path

from detection.models import Proposal
from ingest.folders import config_folder
from skilldash.demo.confinement import outside_demo
from skilldash.models import Change
from skilldash.review.choices import Choices, scope_of
from skilldash.writer import files
from skilldash.writer.plans import FileWrite, Plan

ELSEWHERE = "Choose another folder, or download the file."


def project_folder(proposal: Proposal, choices: Choices) -> Path | None:
    """None for a proposal that belongs in the config folder. A folder counts unless all projects were chosen."""
    for_all_projects = scope_of(proposal, choices) == Proposal.Scope.USER and proposal.home != Proposal.Home.GUARD
    if for_all_projects and (choices.get("scope") or not choices.folder):
        return None
    if choices.folder:
        return Path(os.path.expanduser(choices.folder))
    return Path(proposal.project.path if proposal.project else "")


def is_gone(project: Path | None) -> bool:
    return project is not None and not (project.is_absolute() and os.path.isdir(project))


def last_chosen_folder(proposal: Proposal) -> str:
    """Where the user last had a proposal of the same project written, so that they need say it only once."""
    accepted = Proposal.objects.filter(project=proposal.project, state=Proposal.State.ACCEPTED)
    folders = (
        choices.get("folder", "") for choices in accepted.order_by("-decided_at").values_list("choices", flat=True)
    )
    return next(filter(None, folders), "") if proposal.project else ""


def destination(proposal: Proposal, choices: Choices, subfolder: str) -> tuple[Path, str]:
    """The folder for `skills`, `agents` or `commands`, or for "" the project's own; and why it cannot be used."""
    project = project_folder(proposal, choices)
    if project is None:
        return config_folder() / subfolder, ""
    folder = project / ".claude" / subfolder if subfolder else project
    return folder, folder_problem(folder, project, choices)


def folder_problem(folder: Path, project: Path | None, choices: Choices) -> str:
    if project is None:
        return ""
    if is_gone(project):
        return _missing(project, choices)
    if outside := outside_demo(project):
        return outside
    if not files.real(folder).is_relative_to(files.real(project)):
        return f"{folder} is a link that leads out of the project. {ELSEWHERE}"
    return ""


def new_file(proposal: Proposal, choices: Choices, subfolder: str, name: str) -> Plan:
    """The text as it stands, in a file that does not exist yet."""
    folder, obstacle = destination(proposal, choices, subfolder)
    path = folder / name
    if not obstacle and os.path.lexists(path):
        obstacle = f"{path} already exists and is never overwritten. Choose another name or folder."
    if not obstacle and not choices.text.strip():
        obstacle = "The text is empty, so there is nothing to write."
    return Plan(Change.Kind.NEW, folder, (FileWrite(path, None, choices.text.encode()),), obstacle=obstacle)


def _missing(project: Path, choices: Choices) -> str:
    if not choices.folder:
        named = f" {project}" if project.parts else ""
        return f"The project's folder{named} is gone from this machine. {ELSEWHERE}"
    return f"There is no folder at {project}." if project.is_absolute() else "Give the folder's full path."
