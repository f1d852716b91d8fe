"""Choosing Claude Code's file for a new rule: one that it loads, and whose creation hides no other.

The project has                      For the project                     Personal
CLAUDE.md or .claude/CLAUDE.md       That, or the AGENTS.md it imports   CLAUDE.local.md
Only AGENTS.md                       AGENTS.md                           .claude/rules/personal.local.md
Only an AGENTS.md above or below it  .claude/rules/standing-rules.md     .claude/rules/personal.local.md
None of these                        A new CLAUDE.md                     CLAUDE.local.md
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.folders import config_folder
from ingest.installed.instructions import PERSONAL_FILE, SHARED_FILES, Launch, read_instruction_file
from ingest.installed.site import Site
from ingest.installed.surroundings import subfolders

# The client reads a rules folder beside any other file, so these are always safe to create.
_SHARED_RULES = "rules/standing-rules.md"
_PERSONAL_RULES = "rules/personal.local.md"
_GENERATED = re.compile(r"(?i)\A\s*<!--[^>]{0,200}\b(?:generated (?:by|from)|auto-?generated|do not edit)\b")


class Place(NamedTuple):
    path: Path
    passed_over: str = ""  # What is wrong with the file that would have been first choice.
    problem: str = ""  # Why not even this one will do.


def place_rule(project: str, *, personal: bool = False) -> Place:
    launch, passed_over = Launch(project), ""
    for path in _choices(launch, personal):
        if not (problem := _problem(path, launch)):
            return Place(path, passed_over)
        passed_over = passed_over or problem
    return Place(path, problem=problem)


def rule_choices(project: str, *, personal: bool = False) -> list[Path]:
    return list(_choices(Launch(project), personal))


def loaded_at(site: Site) -> list[Path]:
    """What Claude Code loads there, given the files that the site takes to have text."""
    launch = Launch(site.project)

    def filled(folders: list[Path], *names: str) -> list[Path]:
        paths = (folder / name for folder in folders for name in names)
        return [path for path in paths if site.is_filled(path) and not launch.excludes(path)]

    if not site.project:
        return list(dict.fromkeys([*launch.users_files, *filled([config_folder()], "CLAUDE.md", _SHARED_RULES)]))
    folders = launch.folders or [site.folder]
    files = [path for folder in launch.folders for path in launch.files_of(folder)]
    hiding = filled(folders, *SHARED_FILES, PERSONAL_FILE)
    if not launch.hiding:
        agents = {path for folder in launch.folders for path in launch.agents_files(folder)}
        files = [path for path in files if path not in agents] if hiding else files + filled(folders, "AGENTS.md")
    rules = filled(folders, f".claude/{_SHARED_RULES}", f".claude/{_PERSONAL_RULES}")
    return list(dict.fromkeys([*files, *hiding, *rules]))


def _choices(launch: Launch, personal: bool) -> Iterator[Path]:
    if not launch.folder:
        yield from (config_folder() / "CLAUDE.md", config_folder() / _SHARED_RULES)
        return
    root = Path(launch.folder)
    hiding, agents = launch.hiding_in(root), root / "AGENTS.md"
    # A personal file does not count: the others who work here do not have it, and still read AGENTS.md.
    shared = [path for path in hiding if path.name != PERSONAL_FILE]
    if personal:
        if hiding or not _is_near_agents_file(launch):
            yield root / PERSONAL_FILE
        yield root / ".claude" / _PERSONAL_RULES
        return
    if agents in launch.files_of(root) and (not shared or agents in read_instruction_file(shared[0]).imports):
        yield agents
    yield from shared
    if not shared and not _is_near_agents_file(launch):
        yield next(filter(os.path.isfile, (root / name for name in SHARED_FILES)), root / "CLAUDE.md")
    yield root / ".claude" / _SHARED_RULES


def _is_near_agents_file(launch: Launch) -> bool:
    """A new CLAUDE.md would hide those above the project and below it too."""
    below = subfolders(launch.folder, repositories=True) if launch.folders else []
    return any(map(launch.agents_files, (*launch.folders, *below)))


def _problem(path: Path, launch: Launch) -> str:
    if launch.excludes(path):
        return f"{path} is left out by claudeMdExcludes, so Claude Code does not read it."
    return file_problem(path)


def file_problem(path: Path) -> str:
    """Why no agent's rule should go into it."""
    file = read_instruction_file(path)
    if os.path.lexists(os.path.realpath(path)) and not os.path.isfile(path):
        return f"{path} is not a regular file."
    if file.garbled:
        return f"{path} is not UTF-8, so it reaches the model as garbage. Save it as UTF-8."
    if not file.whole:
        return f"{path} is over 1 MB."
    if file.waits_for:
        return f"{path} has `paths`, so it is not read in every session."
    return f"{path} is generated by another tool, which would overwrite a rule." if _GENERATED.match(file.text) else ""
