"""Whether an installed guard would act. It fails open, so nothing else shows that it is dead."""

import json
import subprocess
from contextlib import suppress
from pathlib import Path

from django.db.models import QuerySet

from ingest.errors import UserError
from ingest.guards.entries import guard_program, registered
from ingest.guards.guard import Guard
from ingest.guards.installed import InstalledGuard
from ingest.hooks.launch import Launch
from ingest.hooks.registration import handlers, parse_settings, settings_path
from ingest.hooks.silencing import silencer
from skilldash.models import Change

MOVED = "It was written for another installation, folder or version of Claude Code, and may stop working."
_LOST = "Its entry has gone from the settings."


def defect_of(installed: InstalledGuard) -> str:
    """What reading its files shows. Nothing is run."""
    if not installed.entries:
        return _LOST if _is_journalled_as_installed(installed) else ""
    if not installed.guard:
        return installed.problem
    if setting := silencer(installed.project):
        return f"{setting} keeps it from running."
    if not installed.is_started:
        return "Its entry in the settings does not start it for all of its commands."
    return "" if installed.is_current else MOVED


def guard_changes() -> QuerySet[Change]:
    return Change.objects.listed().filter(kind=Change.Kind.GUARD, state=Change.State.WRITTEN)


def names_guard(settings: bytes | memoryview | None, installed: InstalledGuard) -> bool:
    return f"/{installed.path.name}".encode() in bytes(settings or b"")


def _is_journalled_as_installed(installed: InstalledGuard) -> bool:
    for change in guard_changes().filter(path=str(settings_path(installed.project))):
        if names_guard(change.before, installed) != names_guard(change.after, installed):
            return names_guard(change.after, installed)
    return False


def settings_before_guards(project: Path) -> bytes:
    """As the journal has them from when they last held none. Its empty lists are the user's own."""
    earlier = (bytes(change.before or b"") for change in guard_changes().filter(path=str(settings_path(project))))
    return next((each for each in earlier if not registered(parse_settings(each, settings_path(project)))), b"")


def is_ours(installed: InstalledGuard) -> bool:
    """A settings file can come with a repository, so only a command that skilldash wrote is ever run."""
    program, path = guard_program(installed.path), settings_path(installed.project)
    written = {program.direct, program.in_shell}
    for content in Change.objects.filter(kind=Change.Kind.GUARD).values_list("after", flat=True):
        with suppress(UserError):
            written.update(map(Launch.of, handlers(parse_settings(bytes(content or b""), path)).values()))
    return written.issuperset(each.launch for each in installed.entries)


def trial(installed: InstalledGuard, guard: Guard) -> str:
    """Run its registered command as the client would, and say what went wrong. The lines that it is shown never run."""
    wanted = "permissionDecision" if guard.mode == "stop" else "additionalContext"
    try:
        for launch in {each.launch for each in installed.entries}:
            if missed := [line for line in guard.commands if wanted not in _answer(launch, line, installed.project)]:
                return f"It did not react to `{missed[0]}`."
            if _answer(launch, f": {guard.commands[0]}", installed.project):
                return "It reacted to a mere mention of its command."
    except (OSError, subprocess.SubprocessError):
        return "It could not be run, or did not end in time."
    return ""


def _answer(launch: Launch, line: str, project: Path) -> str:
    payload = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": line}}
    return launch.run(json.dumps(payload).encode(), project).decode(errors="replace")
