"""The hook's entries in Claude Code's settings."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ingest.errors import UserError
from ingest.folders import config_folder, data_folder
from ingest.hooks.json_text import Location, append, encoded_like, remove, value_at
from ingest.hooks.launch import Launch, Program
from ingest.hooks.waking import installation

EVENTS = ("SessionStart", "SessionEnd")
_TIMEOUT_SECONDS = 10
_MODULE = "ingest.hooks.hook"
_BY_HAND = re.compile(r"""(?:skilldash(?:\.exe)?|manage\.py)["']? +ingest\b""")

Settings = dict[str, Any]
Handler = dict[str, Any]


def hook_program() -> Program:
    return Program(_MODULE, installation(), data_folder(), "# skilldash")


def hook_command() -> str:
    """A line for the shell. It exits 0 in silence even when the interpreter or the product is gone."""
    return hook_program().in_shell.command


def settings_path(project: Path | None = None) -> Path:
    """In a project it is the personal file, since the command names folders of this machine."""
    return project.absolute() / ".claude" / "settings.local.json" if project else config_folder() / "settings.json"


def read_settings(path: Path) -> Settings:
    if path.exists() and (not path.is_file() or path.stat().st_size > 20_000_000):
        raise UserError(f"{path} is not a regular file of at most 20 MB. It was not changed.")
    return parse_settings(path.read_bytes() if path.exists() else b"", path)


def parse_settings(content: bytes, path: Path) -> Settings:
    try:
        text = content.decode("utf-8-sig")
        settings = json.loads(text) if text.strip() else {}
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8. It was not changed.") from error
    except json.JSONDecodeError as error:
        raise UserError(f"{path} is not valid JSON: {_json_problem(error)}. It was not changed.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is nested too deeply, or has too long a number. It was not changed.") from error
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in EVENTS):
        raise UserError(f'{path} must be an object whose "hooks" maps each event to a list. It was not changed.')
    return dict(settings)


def _json_problem(error: json.JSONDecodeError) -> str:
    at = error.pos + error.doc.startswith(",", error.pos)  # From 3.13, Python points at the comma and not past it.
    before, rest = error.doc[:at].rstrip(), error.doc[at:].lstrip()
    if before.endswith(",") and rest.startswith(("}", "]")):
        return f"a trailing comma on line {before.count(chr(10)) + 1}"
    return f"{'a comment' if rest.startswith(('//', '/*')) else error.msg.lower()} on line {error.lineno}"


def handlers(settings: Settings) -> dict[Location, Handler]:
    """Every hook, by its place: ("hooks", event, group, "hooks", index)."""
    return {
        ("hooks", event, number, "hooks", index): hook
        for event in settings.get("hooks", {})
        for number, group in enumerate(_list(settings["hooks"], event))
        for index, hook in enumerate(_list(group, "hooks"))
        if isinstance(hook, dict)
    }


def _list(parent: object, key: str) -> list[Any]:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, list) else []


def _is_ours(hook: Handler) -> bool:
    return _MODULE in Launch.of(hook).text


def launches(settings: Settings) -> dict[Location, Launch]:
    """Of the entries that `hooks install` wrote."""
    return {place: Launch.of(hook) for place, hook in handlers(settings).items() if _is_ours(hook)}


def hooked_events(settings: Settings) -> set[str]:
    """The events that reach skilldash, also through an `ingest` that the user registered by hand."""
    hooks = handlers(settings).items()
    return {str(place[1]) for place, hook in hooks if _is_ours(hook) or _BY_HAND.search(Launch.of(hook).text)}


def is_outdated(settings: Settings) -> bool:
    """Whether an entry names another interpreter, installation or data folder, or has a form that the client lacks."""
    return not all(map(hook_program().is_started_by, set(launches(settings).values())))


def hooks_installed(project: Path | None = None) -> bool:
    try:
        return hooked_events(read_settings(settings_path(project))) >= set(EVENTS)
    except (UserError, OSError):
        return False


def with_hooks(content: bytes, path: Path) -> bytes:
    """The file with one current entry for each event, and every other byte as it was."""
    settings = parse_settings(content, path)
    if sorted(place[1] for place in launches(settings)) == sorted(EVENTS) and not is_outdated(settings):
        return content
    content = without_hooks(content, path, earlier=content)
    group = {"hooks": [{"type": "command", **hook_program().launch().fields, "timeout": _TIMEOUT_SECONDS}]}
    for event in EVENTS:
        content = with_group(content, event, group)
    return content


def with_group(content: bytes, event: str, group: object) -> bytes:
    """`content` has passed `parse_settings`."""
    text = content.decode("utf-8-sig")
    text = text if text.strip() else "{}\n"
    hooks = json.loads(text).get("hooks")
    if hooks is None:
        text = append(text, (), {event: [group]}, key="hooks")
    elif event in hooks:
        text = append(text, ("hooks", event), group)
    else:
        text = append(text, ("hooks",), [group], key=event)
    return encoded_like(content, text)


def without_hooks(content: bytes, path: Path, earlier: bytes = b"") -> bytes:
    return without_handlers(content, path, _is_ours, earlier)


def without_handlers(content: bytes, path: Path, unwanted: Callable[[Handler], bool], earlier: bytes = b"") -> bytes:
    """The file without those entries, and without the lists and objects that were there only for them.

    `earlier` is the file before they were added. What it had is the user's, and stays even if it is left empty.
    """
    settings, text = parse_settings(content, path), content.decode("utf-8-sig")
    hooks = parse_settings(earlier, path).get("hooks")
    theirs = [] if hooks is None else [("hooks",), *(("hooks", event) for event in hooks)]
    while place := next((place for place, hook in handlers(settings).items() if unwanted(hook)), None):
        while len(place) > 1 and place[:-1] not in theirs and _holds_nothing_else(settings, place[:-1]):
            place = place[:-1]
        text = remove(text, place)
        settings = json.loads(text)
    return encoded_like(content, text)


def _holds_nothing_else(settings: Settings, place: Location) -> bool:
    is_group = len(place) == 3  # Its matcher means nothing without its hooks.
    return is_group or len(value_at(settings, place)) == 1
