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
_NOT_THERE = re.compile(r"(?i)no such file|does not exist|cannot find|can't open|not found")


def gone_paths(item: Installed) -> list[str]:
    """Those that lie neither in its project nor beside it. What a build makes is only not there yet."""
    named = dict.fromkeys(found["path"] for found in _PATH.finditer(item.body)) if item.project else {}
    roots = (item.project, item.path.parent)
    lasting = (path for path in named if ".." not in path and not _MADE.search(path))
    return [path for path in lasting if not any(os.path.lexists(f"{root}/{path}") for root in roots)]


def misses(turn: TurnData, gone: Sequence[str]) -> Iterator[tuple[str, CallData, str]]:
    """Each path that the turn looked for in vain, with that call and the place where it was then found, if any."""
    calls = sorted((*turn.calls, *turn.agent_calls), key=lambda call: call.at)
    failures = [(at, call) for at, call in enumerate(calls) if call.output and _NOT_THERE.search(call.output)]
    for path in gone if failures else ():
        named = re.compile(rf"(?<![\w./-])(?:\./)?{re.escape(path.rstrip('/'))}(?![\w.-])")
        for at, call in failures:
            if named.search(call.target) and (call.tool != Tool.SHELL or named.search(call.output)):
                yield path, call, next(filter(None, (_new_place(path, each) for each in calls[at + 1 :])), "")
                break


def _new_place(path: str, call: CallData) -> str:
    """A name that any folder may have shows nothing without its folder's."""
    parts = PurePosixPath(path).parts
    name = re.escape("/".join(parts[-2 if _IN_ANY_FOLDER.match(parts[-1]) else -1 :]))
    found = re.search(rf"(?<![\w./-])(?:\./)?((?:[\w.-]+/)*{name})(?![\w.-])", call.target)
    if not found or call.outcome != Outcome.OK or call.tool not in (Tool.READ, Tool.EDIT, Tool.SHELL):
        return ""
    elsewhere = found[1] != path.rstrip("/") and (call.tool != Tool.SHELL or "/" in found[1])
    return found[1] + "/" * path.endswith("/") if elsewhere else ""
