"""What the agent is always told. This is the one reader of which instruction files the client loads."""

import codecs
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed import memory
from ingest.installed.files import LARGEST, SHOWN, Stamp, distinct_files, read_start, stamp
from ingest.installed.frontmatter import parse
from ingest.installed.locations import is_project_here, markdown_files
from ingest.installed.markup import read_markup
from ingest.installed.settings import allows_outside_imports, setting
from ingest.installed.surroundings import checkout_of, has_project_files, main_checkout, subfolders

SHARED_FILES = ("CLAUDE.md", ".claude/CLAUDE.md")
PERSONAL_FILE = "CLAUDE.local.md"
AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")
_HOPS = 4  # The client follows imports no further.
_MOST_IMPORTS = 200  # From one file, and in one hop.


@dataclass(frozen=True)
class Instructions:
    path: Path
    text: str
    garbled: bool = False  # It is UTF-16 or binary, and the client reads every file as UTF-8.
    whole: bool = True

    @property
    def sent(self) -> str:
        """What reaches the model."""
        text = read_markup(parse(self.text).body).text
        return memory.loaded_part(text) if self.path.name == memory.INDEX else text

    @property
    def waits_for(self) -> list[str]:
        """The paths of a rule file that is loaded only once a matching file has been read."""
        named = parse(self.text).fields.get("paths") if "rules" in self.path.parts[:-1] else None
        paths = [str(each) for each in named] if isinstance(named, list) else [str(named)] if named else []
        return [] if set(paths) <= {"**"} else paths

    @property
    def imports(self) -> list[Path]:
        names = filter(str.isprintable, read_markup(self.text).imports[:_MOST_IMPORTS])
        paths = (Path(os.path.normpath(self.path.parent / os.path.expanduser(name))) for name in names)
        return [each for each in paths if os.path.isfile(each)]


@dataclass(frozen=True)
class Launch:
    """A session that is started in this folder; with none, what every session has."""

    folder: str = ""

    @cached_property
    def folders(self) -> list[Path]:
        """It and every one above it, past the top of the repository too."""
        return [Path(self.folder), *Path(self.folder).parents] if is_project_here(self.folder) else []

    @cached_property
    def files(self) -> list[Path]:
        """The nearest first, then the memory's index and the user's."""
        found = [path for folder in self.folders for path in self.files_of(folder)]
        return distinct_files([*found, *self.memory, *self.users_files])

    @cached_property
    def users_files(self) -> list[Path]:
        config = config_folder()
        return self._with_imports([config / "CLAUDE.md", *markdown_files(config / "rules")], anywhere=True)

    @cached_property
    def memory(self) -> list[Path]:
        return memory.loaded_index(self.folder) if self.folders else []

    @cached_property
    def subfolders(self) -> list[Path]:
        """Their files are loaded once the agent reads something there."""
        return subfolders(self.folder) if self.folders else []

    @cached_property
    def hiding(self) -> list[Path]:
        """While one of these exists, the client reads no AGENTS.md."""
        return [path for folder in self.folders for path in self.hiding_in(folder)]

    def hiding_in(self, folder: Path) -> list[Path]:
        """A file that is empty, or only a comment, hides nothing."""
        paths = self._present(folder, (*SHARED_FILES, PERSONAL_FILE))
        return [path for path in paths if not self.excludes(path) and read_instruction_file(path).sent.strip()]

    def agents_files(self, folder: Path) -> list[Path]:
        return self._present(folder, AGENTS_FILES)

    def placed_in(self, folder: Path) -> list[Path]:
        """Those that lie where the client looks, whether or not it loads them."""
        paths = self._present(folder, ("CLAUDE.md", PERSONAL_FILE, ".claude/CLAUDE.md", *AGENTS_FILES))
        has_rules = has_project_files(folder) and not self._is_other_checkout(folder)
        return paths + (list(markdown_files(folder / ".claude" / "rules")) if has_rules else [])

    def files_of(self, folder: Path) -> list[Path]:
        """Those that it loads from one folder, with what they import."""
        hidden = self.agents_files(folder) if self.hiding or self.hiding_in(folder) else []
        return self._with_imports([path for path in self.placed_in(folder) if path not in hidden])

    def loads(self, path: Path) -> bool:
        return os.path.realpath(path) in map(os.path.realpath, self.files)

    def excludes(self, path: Path) -> bool:
        """Whether `claudeMdExcludes` names it."""
        if not self._excluded:
            return False
        from wcmatch import glob

        try:
            flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB
            return any(glob.globmatch(each, self._excluded, flags=flags) for each in (path, os.path.realpath(path)))
        except Exception:  # Its error for braces that make too many patterns is a private class.
            return False

    @cached_property
    def _excluded(self) -> list[str]:
        patterns = setting("claudeMdExcludes", self.folder)
        return [each for each in patterns if isinstance(each, str)] if isinstance(patterns, list) else []

    @cached_property
    def _checkouts(self) -> tuple[Path | None, Path]:
        return checkout_of(Path(self.folder)), main_checkout(Path(self.folder))

    def _is_other_checkout(self, folder: Path) -> bool:
        """A worktree inside the main folder has its own copy of the shared files, and loads only that."""
        top, main = self._checkouts
        return bool(top and folder.is_relative_to(main) and not folder.is_relative_to(top))

    def _present(self, folder: Path, names: Iterable[str]) -> list[Path]:
        return [
            folder / name
            for name in names
            if os.path.isfile(os.path.join(folder, name))
            and (not name.startswith(".claude") or has_project_files(folder))
            and (name == PERSONAL_FILE or not self._is_other_checkout(folder))
        ]

    def _with_imports(self, paths: list[Path], *, anywhere: bool = False) -> list[Path]:
        loaded = [path for path in paths if os.path.isfile(path) and not self.excludes(path)]
        return follow_imports(loaded, lambda path: self._follows(path, anywhere))

    def _follows(self, path: Path, anywhere: bool) -> bool:
        if not (anywhere or path.is_relative_to(self.folder) or allows_outside_imports(Path(self.folder))):
            return False
        return not self.excludes(path) and (path.suffix == ".md" or not read_instruction_file(path).garbled)


def read_instructions(project: str) -> list[Instructions]:
    """What a session that is started in the project's folder loads. A link counts once."""
    return list(map(read_instruction_file, Launch(project).files))


def reachable_instructions(project: str) -> list[Instructions]:
    """Also what is loaded on the way: the files of subfolders, and the notes that the memory's index points to."""
    launch = Launch(project)
    below = [path for folder in launch.subfolders for path in launch.files_of(folder)]
    notes = [note for index in launch.memory for note in memory.notes_named(index, read_instruction_file(index).sent)]
    return list(map(read_instruction_file, distinct_files([*launch.files, *below, *notes])))


def instruction_files(project: str) -> list[Path]:
    """Those in the project's own folder, or with no project the user's."""
    launch = Launch(project)
    if not project:
        return launch.users_files
    return launch.files_of(Path(project)) if launch.folders else []


def read_instruction_file(path: Path) -> Instructions:
    """What is missing or cannot be read has no text."""
    return replace(_read(path, stamp(path)))  # Callers tell two readings apart by identity.


def follow_imports(paths: list[Path], follows: Callable[[Path], bool]) -> list[Path]:
    found = newest = paths
    for _ in range(_HOPS):
        named = dict.fromkeys(each for path in newest for each in read_instruction_file(path).imports)
        newest = [each for each in named if each not in found and follows(each)][:_MOST_IMPORTS]
        found = found + newest
    return found


def rules_file(project: str) -> Path:
    """Where a new rule belongs. It need not exist. With no project, it is one of the user's files."""
    from ingest.installed.placement import place_rule

    return place_rule(project).path


@lru_cache(maxsize=1024)
def _read(path: Path, state: Stamp) -> Instructions:
    try:
        content = read_start(path)
    except (OSError, ValueError):
        return Instructions(path, "")
    garbled = b"\0" in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    whole = len(content) <= LARGEST
    return Instructions(path, (content if whole else content[:SHOWN]).decode("utf-8-sig", "replace"), garbled, whole)
