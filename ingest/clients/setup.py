"""Where an agent loads skills and instructions from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Setup:
    skill_folders: tuple[str, ...]  # In a project.
    instruction_files: tuple[str, ...]
