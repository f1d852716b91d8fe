"""Where an agent loads skills and instructions from, and how it runs commands."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ingest.installed.site import Site

Files = Callable[["Site"], Iterable[Path]]

SHARED_SKILLS = ".agents/skills"  # In a project, and in the home folder.


def no_files(site: "Site") -> list[Path]:
    return []


def no_limit(site: "Site") -> int:
    return 0


def configured_personal_files(files: Iterable[Path]) -> list[Path]:
    """Of those that an agent's settings name, the ones that are by convention kept out of git."""
    return [path for path in files if path.name.endswith(".local.md")]


@dataclass(frozen=True)
class Setup:
    """A `Site` is one project's folder, or the user's own level."""

    user_folder: Callable[[], Path]  # Its settings and personal instructions. If it exists, the agent is installed.

    skill_folders: tuple[str, ...]  # In a project, the best for a new skill first,
    user_skill_folders: Callable[[], list[Path]]  # and for all projects.

    instruction_files: tuple[str, ...]  # The names by which a subfolder is seen to have instructions.
    instructions: Files  # What it loads at a site, in order and with imports.
    rule_files: Files  # Where a new rule could go, the best first. They need not exist.

    variables: tuple[str, ...]  # One of them is set for each command that it runs.
    gives_terminal: bool = False  # To some of those commands.

    spare_rule_files: Files = no_files  # Only if any other would hide some agent's instructions.
    personal_rule_files: Files = no_files  # For a project's rule that stays out of git.
    instruction_limit: Callable[["Site"], int] = no_limit  # The bytes that a site's files share; 0 for any number.

    grouped_skills: bool = False  # It loads GROUP/NAME/SKILL.md.
    linked_skill_files: bool = True  # It loads a SKILL.md that is itself a link. All follow a link to the folder.
    skills_above: bool = True  # Started in a subfolder, it loads the skills at the top of the repository.
    needed_fields: tuple[str, ...] = ()  # It drops a skill whose frontmatter lacks one.
    shows_descriptions: bool = True  # Otherwise its model chooses a skill by the name alone.
