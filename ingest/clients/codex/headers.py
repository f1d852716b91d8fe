"""A rollout's first line: whose thread it is, and in which repository. Other rollouts' first lines fill the gaps."""

import io
import os
import re
import tomllib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from ingest import clock
from ingest.clients.codex.files import COMPRESSED, find_rollouts, home_of
from ingest.clients.codex.records import LINE, Payload
from ingest.clients.logs import Log, UnknownShape
from ingest.clues import clone_clue
from ingest.repositories import slashed
from ingest.transcripts.decoding import ANY, decode_part, decode_records
from ingest.transcripts.files import open_regular
from ingest.transcripts.lines import MAX_LINE

_WORKTREE = re.compile(r".*/worktrees/[0-9a-f]{4,}/([^/]+)")
_DEEPEST = 8  # Subagents of subagents.

_listed: dict[Path, dict[Path, Log]] = {}


class Header(NamedTuple):
    thread: str
    parent: str  # For a subagent: the session, or failing that the thread, that started it.
    is_subagent: bool
    headless: bool
    folder: str
    remote: str
    at: int = 0


def open_rollout(path: Path, buffering: int = -1) -> BinaryIO:
    file = open_regular(path, buffering)
    if path.suffix != COMPRESSED:
        return file
    import zstandard

    return io.BufferedReader(cast(Any, zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)))


def header_in(meta: Payload) -> Header:
    source = decode_part(meta.source, ANY)
    subagent = source.get("subagent") if isinstance(source, dict) else None
    spawn = subagent.get("thread_spawn") if isinstance(subagent, dict) else None
    named = (meta.session_id, meta.parent_thread_id, spawn.get("parent_thread_id") if isinstance(spawn, dict) else "")
    parent = next((each for each in named if each and isinstance(each, str) and each != meta.id), "")
    remote = (meta.git and meta.git.repository_url) or ""
    is_subagent, headless = bool(subagent), source in ("exec", "mcp")
    return Header(meta.id or "", parent * is_subagent, is_subagent, headless, meta.cwd or "", remote)


def read_header(log: Log) -> Header:
    if not (header := _header_of(log)):
        raise UnknownShape
    return header


def session_of(header: Header, rollout: Path) -> tuple[str, str]:
    """The session that a thread belongs to, and the folder where that began."""
    for _ in range(_DEEPEST):
        if not header.parent:
            break
        if not (parent := _header_of_thread(header.parent, rollout)):
            return header.parent, header.folder
        header = parent
    return header.thread, header.folder


def lost_worktree(header: Header, rollout: Path) -> tuple[str, str]:
    """A worktree of the desktop app that is gone, so that git cannot be asked, and the repository that it was of."""
    if not (found := _gone_worktree(header)):
        return "", ""
    others = filter(None, map(_header_of, _rollouts_with(rollout)))
    same = [
        slashed(each.folder) for each in others if each.remote == header.remote and not _WORKTREE.match(each.folder)
    ]
    for folders in (same * bool(header.remote), _trusted(home_of(rollout))):
        named = {part[0] for each in folders if (part := re.match(rf".*/{re.escape(found[1])}(?=/|$)", each))}
        if len(named) == 1:
            return header.folder[: found.end()], named.pop()
    return "", ""


def repository_clue(header: Header) -> str:
    """For a lost worktree whose repository only another agent has worked in."""
    found = _gone_worktree(header)
    return clone_clue(found[1], header.remote) if found and header.remote else ""


def _gone_worktree(header: Header) -> re.Match[str] | None:
    found = _WORKTREE.match(slashed(header.folder))
    return None if not found or os.path.isdir(found[0]) else found


def _header_of_thread(thread: str, near: Path) -> Header | None:
    for log in _rollouts_with(near):
        if thread in log.path.name:
            return _header_of(log)
    return None


def _rollouts_with(rollout: Path) -> list[Log]:
    """Those that it can refer to are older, so a list that holds it will do."""
    home = home_of(rollout)
    if rollout not in _listed.get(home, ()):
        _listed[home] = {log.path: log for log in find_rollouts(home, lambda error: None)}
    return list(_listed[home].values())


@lru_cache(maxsize=2**14)
def _header_of(log: Log) -> Header | None:
    with suppress(Exception), open_rollout(log.path) as file:  # Its own reading reports what is wrong with it.
        for line in decode_records(file.readline(MAX_LINE), LINE)[0]:
            at = clock.milliseconds(line.timestamp) if line.timestamp else 0
            return header_in(line.payload)._replace(at=at) if line.type == "session_meta" else None
    return None


def _trusted(home: Path) -> list[str]:
    with suppress(OSError, ValueError, TypeError), open_regular(home / "config.toml") as file:
        return [slashed(str(folder)) for folder in tomllib.load(file).get("projects", ())]
    return []
