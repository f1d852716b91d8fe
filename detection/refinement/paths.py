"""A path that a file names and that is no longer there."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from ingest.installed import Installed
from ingest.timeline import CallData, TurnData
from ingest.vocabulary import Outcome, Tool

_PATH = re.compile(r"(?:`|\]\()(?:\./)?(?P<path>[\w.-]+(?:/[\w.-]+)+/?|[\w-]+\.(?:md|json|ya?ml|toml))(?=[`)])")
_MADE = re.compile(r"(?:^|/)(?:dist|build|out|target|coverage|tmp|node_modules|generated|\.next|\.venv)/")
_IN_ANY_FOLDER = re.compile(
    r"(?i)(?:index|main|mod|lib|__init__|readme|package|config|settings|utils?|types|tests?|src)\b"
)
_MODULES = ("py", "rs", "js", "jsx", "ts", "tsx", "rb", "lua")
_NOT_THERE = re.compile(r"(?i)no such file|does not exist|cannot find|can't open|not found")


def gone_paths(item: Installed) -> list[str]:
    """Those that lie neither in its project nor beside it. What a build makes is only not there yet."""
    named = dict.fromkeys(found["path"] for found in _PATH.finditer(item.body)) if item.project else {}
    roots = (item.project, item.path.parent)
    lasting = (path for path in named if ".." not in path and not _MADE.search(path))
    return [path for path in lasting if not any(os.path.lexists(f"{root}/{path}") for root in roots)]


def misses(turn: TurnData, gone: Sequence[str]) -> Iterator[tuple[str, CallData, str]]:
    """Each path that the turn looked for in vain or did without, with that call and its new place, if any."""
    calls = sorted((*turn.calls, *turn.agent_calls), key=lambda call: call.at)
    failures = [(at, call) for at, call in enumerate(calls) if call.output and _NOT_THERE.search(call.output)]
    opened = [call for call in calls if call.tool in (Tool.READ, Tool.EDIT) and call.outcome == Outcome.OK]
    for path in gone:
        heir = next(((call, place) for call in opened if (place := _heir(path, call.target))), None)
        if missed := next((each for each in failures if _looks_for(path, each[1])), None):
            found = next(filter(None, (_new_place(path, each) for each in calls[missed[0] + 1 :])), "")
            yield path, missed[1], found or (heir[1] if heir else "")
        elif heir:
            yield path, *heir


def _looks_for(path: str, call: CallData) -> bool:
    named = re.compile(rf"(?<![\w./-])(?:\./)?{re.escape(path.rstrip('/'))}(?![\w.-])")
    return bool(named.search(call.target) and (call.tool != Tool.SHELL or named.search(call.output)))


def _heir(path: str, opened: str) -> str:
    """A module is imported as before when it is split into a folder of its name, or ported to TypeScript."""
    stem, _, ending = path.rpartition(".")
    if not opened.startswith(stem) or ending not in _MODULES:
        return ""
    if opened.startswith(f"{stem}/") and opened.endswith(f".{ending}"):
        return f"{stem}/"
    return opened if opened == f"{stem}.{ending.replace('js', 'ts')}" != path else ""


def _new_place(path: str, call: CallData) -> str:
    """A name that any folder may have shows nothing without its folder's."""
    parts = PurePosixPath(path).parts
    name = re.escape("/".join(parts[-2 if _IN_ANY_FOLDER.match(parts[-1]) else -1 :]))
    found = re.search(rf"(?<![\w./-])(?:\./)?((?:[\w.-]+/)*{name})(?![\w.-])", call.target)
    if not found or call.outcome != Outcome.OK or call.tool not in (Tool.READ, Tool.EDIT, Tool.SHELL):
        return ""
    elsewhere = found[1] != path.rstrip("/") and (call.tool != Tool.SHELL or "/" in found[1])
    return found[1] + "/" * path.endswith("/") if elsewhere else ""
