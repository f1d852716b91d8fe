"""Only a person confirms a change to their files."""

import os
import sys

from ingest.errors import UserError


def is_agent() -> bool:
    """Claude Code sets CLAUDECODE for the commands that it runs, and gives them no terminal."""
    return bool(os.environ.get("CLAUDECODE")) and not (sys.stdin and sys.stdin.isatty())


def require_person() -> None:
    if is_agent():
        raise UserError(
            "Only a person can confirm a change to these files, and an agent is running this command: "
            "use the dashboard (skilldash serve), or your own terminal."
        )
