"""Whether an installed guard would act. It fails open, so nothing else shows that it is dead."""

import json
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from ingest.errors import UserError
from ingest.guards.guard import Guard
from ingest.guards.installed import InstalledGuard
from ingest.hooks.registration import read_settings, settings_path
from skilldash.models import Change

MOVED = "It names another installation or folder, and stops working if that is gone."
_LOST = "Its entry has gone from the settings."
_SECONDS = 10


def defect_of(installed: InstalledGuard) -> str:
    """What reading its files shows. Nothing is run."""
    if not installed.entries:
        return _LOST if _is_journalled_as_installed(installed) else ""
    if not installed.guard:
        return installed.problem
    if path := silenced_by(installed.project):
        return f"`disableAllHooks` in {path} keeps it from running."
    if not installed.is_started:
        return "Its entry in the settings does not start it for all of its commands."
    return "" if installed.is_current else MOVED


def names_guard(settings: bytes | memoryview | None, installed: InstalledGuard) -> bool:
    return f"/{installed.path.name}".encode() in bytes(settings or b"")


def _is_journalled_as_installed(installed: InstalledGuard) -> bool:
    written = Change.objects.listed().filter(kind=Change.Kind.GUARD, state=Change.State.WRITTEN)
    for change in written.filter(path=str(settings_path(installed.project))):
        if names_guard(change.before, installed) != names_guard(change.after, installed):
            return names_guard(change.after, installed)
    return False


def silenced_by(project: Path) -> Path | None:
    """Of these files, the first that has the setting decides."""
    for path in (settings_path(project), project / ".claude" / "settings.json", settings_path()):
        with suppress(UserError, OSError):
            if (value := read_settings(path).get("disableAllHooks")) is not None:
                return path if value is True else None
    return None


def is_ours(installed: InstalledGuard) -> bool:
    """A settings file can come with a repository, so only a command that skilldash wrote is ever run."""
    written = Change.objects.filter(kind=Change.Kind.GUARD).values_list("after", flat=True)
    commands = (json.dumps(each.command, ensure_ascii=False).encode() for each in installed.entries)
    return installed.is_current or all(any(each in bytes(after or b"") for after in written) for each in commands)


def trial(installed: InstalledGuard, guard: Guard) -> str:
    """Run its registered command as the client would, and say what went wrong. The lines that it is shown never run."""
    wanted = "permissionDecision" if guard.mode == "stop" else "additionalContext"
    try:
        for command in {each.command for each in installed.entries}:
            if missed := [line for line in guard.commands if wanted not in _answer(command, line, installed.project)]:
                return f"It did not react to `{missed[0]}`."
            if _answer(command, f": {guard.commands[0]}", installed.project):
                return "It reacted to a mere mention of its command."
    except (OSError, subprocess.SubprocessError):
        return f"It could not be run in a POSIX shell within {_SECONDS} seconds."
    return ""


def _answer(command: str, line: str, project: Path) -> str:
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}}
    done = subprocess.run(
        ["sh", "-c", command],
        input=json.dumps(payload).encode(),
        capture_output=True,
        cwd=project,
        env={**os.environ, "CLAUDE_PROJECT_DIR": str(project)},
        timeout=_SECONDS,
        check=True,
    )
    return done.stdout.decode(errors="replace")
