"""Where Claude Code loads skills and instructions from. Measured on 2.1.358.

Its plugins, commands, subagents and settings are read by `ingest.installed`, which is imported only when needed.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from ingest.clients.setup import Setup
from ingest.folders import config_folder

if TYPE_CHECKING:
    from ingest.installed.site import Site


def _instructions(site: "Site") -> list[Path]:
    from ingest.installed.placement import loaded_at

    return loaded_at(site)


def _rule_files(site: "Site") -> list[Path]:
    """A new AGENTS.md comes last, and is taken only where it saves a file."""
    from ingest.installed.placement import rule_choices

    return [*rule_choices(site.project), *([site.folder / "AGENTS.md"] if site.project else [])]


def _personal_rule_files(site: "Site") -> list[Path]:
    from ingest.installed.placement import rule_choices

    return rule_choices(site.project, personal=True)


SETUP = Setup(
    user_folder=config_folder,
    skill_folders=(".claude/skills",),
    user_skill_folders=lambda: [config_folder() / "skills"],
    instruction_files=("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"),
    instructions=_instructions,
    rule_files=_rule_files,
    personal_rule_files=_personal_rule_files,
    variables=("CLAUDECODE",),
)
