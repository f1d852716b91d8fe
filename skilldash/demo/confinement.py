"""The demo keeps to its own folder, whatever path is typed into it."""

import os
from pathlib import Path

from ingest.errors import UserError
from ingest.installed.files import leads_outside
from skilldash.demo.launching import MARKER, is_demo


def outside_demo(path: Path | str) -> str:
    """Why the path cannot be used; empty if it can, as any can outside the demo."""
    if not is_demo() or not leads_outside(Path(path), os.environ[MARKER]):
        return ""
    return f"The demo keeps to its own temporary folder, and {path} is outside it."


def keep_to_demo(*paths: Path | str) -> None:
    for problem in filter(None, map(outside_demo, paths)):
        raise UserError(problem)
