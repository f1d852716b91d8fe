"""What a proposal would write, or did write, for a terminal."""

from pathlib import Path
from typing import Any

from skilldash.diffs.text import unified
from skilldash.models import Change
from skilldash.writer.plans import FileWrite


def file_json(file: FileWrite | Change) -> dict[str, Any]:
    """Which agents will load a file is known only before it is written."""
    return {
        "path": str(file.path),
        "linkTo": _target(file) if file.is_link else None,
        "clients": list(file.clients) if isinstance(file, FileWrite) else [],
        "diff": diff_of(file),
    }


def diff_of(file: FileWrite | Change) -> str:
    if file.is_link:
        return f"Link: {file.path} -> {_target(file)}\n"
    return unified(file.path, file.before, file.after)


def written_lines(change: Change) -> list[str]:
    return [f"{_verb(part)} {Path(part.path)}" + f" to {_target(part)}" * part.is_link for part in change.with_parts()]


def _verb(part: Change) -> str:
    return "Removed" if part.after is None else "Linked" if part.is_link else "Wrote"


def _target(file: FileWrite | Change) -> str:
    return bytes(file.after or b"").decode(errors="replace")
