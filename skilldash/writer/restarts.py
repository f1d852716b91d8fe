"""When an agent notices a change."""

from pathlib import Path

from detection.agents_in_use import written_for
from ingest.installed.in_use import named
from ingest.vocabulary import CLAUDE_CODE
from skilldash.models import Change

WATCHED_FOLDERS = ("skills", "agents", "commands")


def restart_note(change: Change) -> str:
    """A running client watches only the folders that were there when it started."""
    if change.proposal and (clients := written_for(change.proposal)) != [CLAUDE_CODE]:
        return f"It is written for {named(clients)}. Restart any session that is open."
    if change.kind in (Change.Kind.RULE, Change.Kind.HOOKS, Change.Kind.GUARD):
        return "Claude Code reads this file when a session starts, so restart any session that is open."
    new = [Path(folder).name for folder in change.made_folders if Path(folder).name in WATCHED_FOLDERS]
    if new and change.kind != Change.Kind.RETIRE:
        return f"The {new[0]} folder is new, so restart any Claude Code session that is open."
    return "Claude Code picks this up without a restart."
