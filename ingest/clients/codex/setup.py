"""Where Codex loads skills and instructions from. Measured on 0.177.3."""

from pathlib import Path
from typing import TYPE_CHECKING

from ingest.clients.codex.files import codex_home
from ingest.clients.setup import SHARED_SKILLS, Setup

if TYPE_CHECKING:
    from ingest.installed.site import Site

_USUAL, _OVERRIDE = "AGENTS.md", "AGENTS.override.md"
_LIMIT = 32 * 1024


def _settings(site: "Site") -> list[Path]:
    return [codex_home() / "config.toml", *(folder / ".codex" / "config.toml" for folder in site.folders)]


def _instructions(site: "Site") -> list[Path]:
    """One file from each folder. In a project even an empty one keeps the next from being read."""
    if not site.project:
        return [path for path in (codex_home() / _OVERRIDE, codex_home() / _USUAL) if site.has_text(path)][:1]
    names = [_OVERRIDE, _USUAL, *site.names(_settings(site), "project_doc_fallback_filenames")]
    return [path for folder in site.folders for path in site.existing(folder / name for name in names)[:1]]


def _rule_files(site: "Site") -> list[Path]:
    folder = site.folder if site.project else codex_home()
    return [path for path in _instructions(site) if path.parent == folder] or [folder / _USUAL]


def _limit(site: "Site") -> int:
    chosen = site.setting(_settings(site), "project_doc_max_bytes")
    return (max(chosen, 1) if isinstance(chosen, int) else _LIMIT) if site.project else 0


SETUP = Setup(
    user_folder=codex_home,
    skill_folders=(SHARED_SKILLS, ".codex/skills"),
    user_skill_folders=lambda: [Path.home() / SHARED_SKILLS, codex_home() / "skills"],
    instruction_files=(_USUAL, _OVERRIDE),
    instructions=_instructions,
    rule_files=_rule_files,
    spare_rule_files=lambda site: [site.folder / _OVERRIDE] if site.project else [],
    instruction_limit=_limit,
    variables=("CODEX_THREAD_ID", "CODEX_CI"),
    gives_terminal=True,  # Whenever the model asks for one.
    grouped_skills=True,
    linked_skill_files=False,
    shows_descriptions=False,
)
