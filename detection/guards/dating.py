"""Since when a rule has been written. Every source gives a time at which it stood already, never an earlier one."""

import os
from functools import lru_cache
from pathlib import Path

from django.db.models import Q

from detection.guards.bans import Ban, read_bans
from detection.models import DatedBan, Proposal
from detection.observations import checksum
from ingest.installed import Instructions
from ingest.models import Call
from ingest.repositories import committed_lines
from ingest.vocabulary import Outcome, Tool


def ban_id(path: Path, ban: Ban) -> str:
    return checksum(os.path.realpath(path), sorted(ban.commands))


def written_since(file: Instructions, ban: Ban, project_id: int) -> int:
    """The journal's time if skilldash added it. Else the earliest that git, a transcript or the file's date proves."""
    modified = os.stat(file.path).st_mtime_ns // 1_000_000
    if added := _journalled(file.path, ban):
        return added
    lines = [line.strip() for line in file.text.split("\n")[ban.line - 1 : ban.last_line]]
    committed = _committed(Path(os.path.realpath(file.path)), modified)
    return min(
        modified,
        max((committed.get(line, modified) for line in lines), default=modified),
        *DatedBan.objects.filter(id=ban_id(file.path, ban)).values_list("since", flat=True),
        *_written_by_the_agent(file.path, lines, project_id),
    )


def _journalled(path: Path, ban: Ban) -> int | None:
    """Through the proposals, since the journal belongs to the layer above."""
    same = Q(changes__path__in=(str(path), os.path.realpath(path)), changes__state="written")
    changes = Proposal.objects.filter(same).order_by("-changes__at")
    for at, before, after in changes.values_list("changes__at", "changes__before", "changes__after"):
        if _holds(after, ban) and not _holds(before, ban):
            return int(at)
    return None


def _holds(content: bytes | memoryview | None, ban: Ban) -> bool:
    text = bytes(content or b"").decode("utf-8-sig", "replace")
    return any(set(ban.commands) <= set(each.commands) for each in read_bans(text))


@lru_cache(maxsize=64)
def _committed(path: Path, modified: int) -> dict[str, int]:
    """A commit that comes after the file's date adds nothing, so the answer keeps until the file changes."""
    return committed_lines(path)


def _written_by_the_agent(path: Path, lines: list[str], project_id: int) -> list[int]:
    edits = Call.objects.filter(
        session__project=project_id, tool__in=(Tool.EDIT, Tool.WRITE), target=str(path), outcome=Outcome.OK
    )
    return [
        at
        for at, added in edits.values_list("at", "prose")
        if lines and set(lines) <= {line.strip() for line in added.splitlines()}
    ]
