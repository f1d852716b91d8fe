"""Keeping a personal file out of git."""

import os
from pathlib import Path

from skilldash.writer import files
from skilldash.writer.plans import FileWrite


def exclusion(project: Path, *names: str) -> list[FileWrite]:
    """In git's private list: a line in .gitignore would be committed."""
    if not _has_own_repository(project):
        return []
    path = project / ".git" / "info" / "exclude"
    before = files.read(path)
    lines = [line for name in names if (line := f"/{name}".encode()) not in (before or b"").splitlines()]
    gap = b"\n" if before and not before.endswith(b"\n") else b""
    return [FileWrite(path, before, (before or b"") + gap + b"\n".join(lines) + b"\n")] if lines else []


def not_excluded(project: Path, *names: str) -> tuple[str, ...]:
    if _has_own_repository(project) or not any(os.path.exists(each / ".git") for each in (project, *project.parents)):
        return ()
    return (f"This folder's repository is kept elsewhere, so tell git to ignore {' and '.join(names)} yourself.",)


def _has_own_repository(project: Path) -> bool:
    return os.path.isdir(project / ".git") and not os.path.islink(project / ".git")
