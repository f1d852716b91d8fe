"""Where Gemini CLI loads skills and instructions from. Measured on 0.72.0."""

from pathlib import Path
from typing import TYPE_CHECKING

from ingest.clients.gemini.files import gemini_folder
from ingest.clients.setup import SHARED_SKILLS, Setup, configured_personal_files

if TYPE_CHECKING:
    from ingest.installed.site import Site

_USUAL = "GEMINI.md"


def _places(site: "Site", folder: Path) -> list[Path]:
    """The names in `context.fileName` are read as well as the usual one."""
    settings = [gemini_folder() / "settings.json", *([site.folder / ".gemini/settings.json"] if site.project else [])]
    return [folder / name for name in dict.fromkeys([_USUAL, *site.names(settings, "context", "fileName")])]


def _instructions(site: "Site") -> list[Path]:
    folders = site.folders or [gemini_folder()]
    return site.with_imports(site.existing(path for each in folders for path in _places(site, each)), folders[0])


def _rule_files(site: "Site") -> list[Path]:
    places = _places(site, site.folder if site.project else gemini_folder())
    shared = [path for path in places if path not in configured_personal_files(places)]
    return sorted(shared, key=lambda path: not site.has(path))


SETUP = Setup(
    user_folder=gemini_folder,
    skill_folders=(SHARED_SKILLS, ".gemini/skills"),
    user_skill_folders=lambda: [gemini_folder().parent / SHARED_SKILLS, gemini_folder() / "skills"],
    instruction_files=(_USUAL,),
    instructions=_instructions,
    rule_files=_rule_files,
    personal_rule_files=lambda site: configured_personal_files(_places(site, site.folder)),
    variables=("GEMINI_CLI",),
    gives_terminal=True,  # In every session that is not headless.
    skills_above=False,
    needed_fields=("name", "description"),
)
