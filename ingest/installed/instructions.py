"""What the agent is always told: CLAUDE.md, the files that it imports, and the rules folder."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ingest.folders import config_folder
from ingest.installed.locations import is_project_here, markdown_files

_CODE = re.compile(r"^ *(```|~~~).*?^ *\1|`[^`\n]*`", re.DOTALL | re.MULTILINE)
_IMPORT = re.compile(r"(?<!\S)@([\w.~/-]*[\w])")
_HOPS = 4  # The client follows imports no further.


@dataclass(frozen=True)
class Instructions:
    path: Path
    text: str


def read_instructions(project: str) -> list[Instructions]:
    """The project's files, then the user's, which apply there too."""
    paths = dict.fromkeys([*instruction_files(project), *instruction_files("")])
    return list(map(read_instruction_file, paths))


def read_instruction_file(path: Path) -> Instructions:
    return Instructions(path, _text(path) if os.path.isfile(path) else "")


def rules_file(project: str) -> Path:
    """Where a new rule belongs. It need not exist. With no project, it is the user's CLAUDE.md."""
    if not project:
        return config_folder() / "CLAUDE.md"
    usual = Path(project, "CLAUDE.md")
    main = next((path for path in (usual, Path(project, ".claude", "CLAUDE.md")) if os.path.isfile(path)), usual)
    shared = Path(project, "AGENTS.md")
    return shared if shared in _imports(main) or _lone_agents_file(project) else main


def instruction_files(project: str) -> list[Path]:
    """The files of one project, or with no project the user's."""
    if project and not is_project_here(project):
        return []
    root = Path(project, ".claude") if project else config_folder()
    own = [Path(project, "CLAUDE.md"), Path(project, "CLAUDE.local.md"), *_lone_agents_file(project)] if project else []
    found = [path for path in (*own, root / "CLAUDE.md", *markdown_files(root / "rules")) if os.path.isfile(path)]
    newest = found
    for _ in range(_HOPS):
        newest = list(dict.fromkeys(each for path in newest for each in _imports(path) if each not in found))
        found = found + newest
    return found


def memory_index(project: str) -> Path:
    """Of the notes that the agent keeps on a project. It need not exist."""
    return config_folder() / "projects" / re.sub("[^A-Za-z0-9]", "-", project) / "memory" / "MEMORY.md"


def hiding_files(project: str) -> list[Path]:
    """The client reads AGENTS.md only while there is no file of its own, so creating one would hide it."""
    paths = (Path(project, name) for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"))
    return list(filter(os.path.isfile, paths))


def _lone_agents_file(project: str) -> list[Path]:
    shared = Path(project, "AGENTS.md")
    return [shared] if os.path.isfile(shared) and not hiding_files(project) else []


def _imports(path: Path) -> list[Path]:
    named = _IMPORT.findall(_CODE.sub("", _text(path)))
    paths = (Path(os.path.normpath(path.parent / os.path.expanduser(name))) for name in named)
    return [each for each in paths if each.suffix.lower() in (".md", ".mdc", ".txt") and os.path.isfile(each)]


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig", "replace")
    except OSError:
        return ""
