"""A guard's entries in a project's personal settings. They name its file, and hold none of its text."""

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from ingest.errors import UserError
from ingest.guards.guard import Guard
from ingest.guards.matching import SHORT_FORMS, Command
from ingest.hooks.launch import Launch, Program
from ingest.hooks.registration import Settings, handlers, parse_settings, with_group, without_handlers
from ingest.hooks.waking import installation

FOLDER, SUFFIX = ".claude/guards", ".local.json"
_MARK = "# skilldash guard"
_EVENT = "PreToolUse"
_MODULE = "ingest.guards.hook"
_TIMEOUT_SECONDS = 5


class Entry(NamedTuple):
    launch: Launch
    condition: str  # Its `if`.
    tools: str  # Its group's `matcher`.


def guard_path(project: Path, name: str) -> Path:
    return project / FOLDER / f"{name}{SUFFIX}"


def guard_program(path: Path) -> Program:
    return Program(_MODULE, installation(), path, _MARK)


def conditions(guard: Guard) -> list[str]:
    """By these the client starts the hook only for likely calls."""
    return list(dict.fromkeys(_condition(Command(each.split())) for each in guard.commands))


def _condition(command: Command) -> str:
    if "/" in command.words[0]:
        return f"Bash(*{command.program}*)"
    action = command.operands[0] if command.operands else ""
    if action.isalpha() and action not in SHORT_FORMS.get(command.program, {}).values():
        return f"Bash({command.program} *{action}*)"
    return f"Bash({command.program} *)"


def registered(settings: Settings) -> dict[str, list[Entry]]:
    """By the guard's name."""
    found = defaultdict(list)
    for (_, event, group, *_), handler in handlers(settings).items():
        if event == _EVENT and (name := _name(handler)):
            tools = settings["hooks"][event][group].get("matcher", "")
            found[name].append(Entry(Launch.of(handler), str(handler.get("if", "")), str(tools)))
    return dict(found)


def with_guard(content: bytes, settings: Path, path: Path, guard: Guard) -> bytes:
    """With current entries for the guard whose file is `path`, and every other byte as it was."""
    if not isinstance(parse_settings(content, settings).get("hooks", {}).get(_EVENT, []), list):
        raise UserError(f'In {settings}, "{_EVENT}" must be a list. It was not changed.')
    fields = guard_program(path).launch().fields
    hooks = [{"type": "command", "if": each, **fields, "timeout": _TIMEOUT_SECONDS} for each in conditions(guard)]
    content = without_guard(content, settings, path.name.removesuffix(SUFFIX), earlier=content)
    return with_group(content, _EVENT, {"matcher": "Bash", "hooks": hooks})


def without_guard(content: bytes, settings: Path, name: str, earlier: bytes = b"") -> bytes:
    return without_handlers(content, settings, lambda handler: _name(handler) == name, earlier)


def starts_a_guard(line: str) -> bool:
    return f"from {_MODULE} import main" in line


def _name(handler: dict[str, Any]) -> str:
    launch = Launch.of(handler)
    words = launch.words if starts_a_guard(launch.text) else []
    return next((Path(word).name.removesuffix(SUFFIX) for word in words if word.endswith(SUFFIX)), "")
