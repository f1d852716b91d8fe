"""Where OpenCode loads skills and instructions from. Measured on 1.19.5.

It reads some of Claude Code's files, but always from `~/.claude`, whatever CLAUDE_CONFIG_DIR says.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.clients.setup import SHARED_SKILLS, Setup, configured_personal_files
from ingest.folders import chosen_folder

if TYPE_CHECKING:
    from ingest.installed.site import Site

_NAMES = ("AGENTS.md", "CLAUDE.md")


def _user_folder() -> Path:
    return chosen_folder("XDG_CONFIG_HOME", "~/.config") / "opencode"


def _usual(site: "Site") -> list[Path]:
    """The first name that any of the folders has, even as an empty file, is the only one that it reads."""
    if not site.project:
        return site.existing([_user_folder() / "AGENTS.md", Path.home() / ".claude" / "CLAUDE.md"])[:1]
    folders = site.folders if site.is_in_git else [*reversed(site.folder.parents), site.folder]
    return next(filter(None, (site.existing(folder / name for folder in folders) for name in _NAMES)), [])


def _configured(site: "Site") -> list[Path]:
    """Its `instructions` settings add up. Patterns and addresses among them are not followed here."""
    folders = [_user_folder(), *(each for folder in site.folders for each in (folder, folder / ".opencode"))]
    files = [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]
    names = [name for file in files for name in site.names([file], "instructions") if not set(name) & set("*?{")]
    paths = [Path(os.path.expanduser(name)) for name in names]
    if site.project:
        return [Path(os.path.normpath(site.folder / path)) for path in paths if not path.is_absolute()]
    return [path for path in paths if path.is_absolute()]


def _rule_files(site: "Site") -> list[Path]:
    if not site.project:
        return [*_usual(site), _user_folder() / "AGENTS.md"]
    return [*(site.folder / path.name for path in _usual(site)), site.folder / "AGENTS.md"]


SETUP = Setup(
    user_folder=_user_folder,
    skill_folders=(SHARED_SKILLS, ".opencode/skills", ".claude/skills"),
    user_skill_folders=lambda: [Path.home() / SHARED_SKILLS, _user_folder() / "skills", Path.home() / ".claude/skills"],
    instruction_files=_NAMES,
    instructions=lambda site: [*_usual(site), *site.existing(_configured(site))],
    rule_files=_rule_files,
    personal_rule_files=lambda site: configured_personal_files(_configured(site)),
    variables=("OPENCODE",),
    grouped_skills=True,
    needed_fields=("name", "description"),
)
