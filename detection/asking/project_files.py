"""The project as it stands: its instructions, its skills and its files."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from detection.agents_in_use import known_clients
from ingest.installed import Installed, Instructions, installed_for, read_installed, read_instructions
from ingest.installed.in_use import used_clients
from ingest.installed.instructions import read_instruction_file
from ingest.installed.locations import is_project_here
from ingest.installed.other_instructions import other_instructions
from ingest.privacy.exclusion import is_excluded
from ingest.repositories import is_inside, tracked_files

_INSTRUCTION_NAMES = ("CLAUDE.md", "AGENTS.md")
_MOST_NESTED = 30


@dataclass
class ProjectFiles:
    root: str
    excluded: list[str]

    @property
    def is_here(self) -> bool:
        return is_project_here(self.root)

    @cached_property
    def tracked(self) -> list[str]:
        names = tracked_files(self.root) if self.is_here else []
        inner = [folder for folder in self.excluded if is_inside(os.path.expanduser(folder), self.root)]
        return [name for name in names if not is_excluded(f"{self.root}/{name}", inner)] if inner else names

    @cached_property
    def loaded(self) -> list[Instructions]:
        """What every session starts with."""
        return [each for each in read_instructions(self.root) if not is_excluded(str(each.path), self.excluded)]

    @cached_property
    def instructions(self) -> list[Instructions]:
        """With those of subfolders and of other agents. A link that leads out of the project is not followed."""
        nested = sorted((name for name in self.tracked if name.endswith(_INSTRUCTION_NAMES)), key=len)
        paths = [Path(self.root, name) for name in dict.fromkeys(["AGENTS.md", *nested[:_MOST_NESTED]]) if self.is_here]
        own = (each.path for each in other_instructions(self.root, used_clients(self.root)))
        paths += [path for path in own if not is_excluded(str(path), self.excluded)]
        others = [read_instruction_file(path) for path in paths if self.holds(path)]
        distinct = {os.path.realpath(each.path): each for each in reversed([*self.loaded, *others])}
        return [each for each in (*self.loaded, *others) if distinct[os.path.realpath(each.path)] is each and each.text]

    @cached_property
    def installed(self) -> list[Installed]:
        """The project's own come first."""
        present, used = installed_for(read_installed([self.root], known_clients()), self.root), used_clients(self.root)
        items = [item for item in present if item.loaded_by_claude or set(item.others).intersection(used)]
        items = [item for item in items if not (item.subfolder and is_excluded(str(item.path), self.excluded))]
        return sorted(items, key=lambda item: (not item.project, bool(item.plugin), item.name))

    def holds(self, path: Path) -> bool:
        return self.is_here and is_inside(os.path.realpath(path), os.path.realpath(self.root))

    def name_of(self, path: Path) -> str:
        """As the brief gives it, and a reply names it."""
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else f"(the user's) {path.name}"


def exact_text(file: Instructions) -> str | None:
    """None unless the file can be written back as it is."""
    is_sound = os.path.isfile(file.path) and file.whole and not file.garbled
    try:
        return file.path.read_bytes().decode() if is_sound else None
    except (OSError, UnicodeDecodeError):
        return None
