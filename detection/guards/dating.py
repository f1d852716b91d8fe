"""Since when a rule has been written. Every source gives a time at which it stood already, never an earlier one."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from django.db.models import Q

from detection.guards.bans import Ban, read_bans
from detection.guards.passages import Passage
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

    def holds(text: str) -> bool:
        return any(set(ban.commands) <= set(each.commands) for each in read_bans(text))

    dated = DatedBan.objects.filter(id=ban_id(file.path, ban)).values_list("since", flat=True)
    return _journalled(file.path, holds) or min([_proven(file, _lines(file, ban), [project_id]), *dated])


def passage_since(file: Instructions, passage: Passage, project_ids: Sequence[int]) -> int:
    """The same for any rule, which is known only by its lines."""
    lines = _lines(file, passage)
    return _journalled(file.path, lambda text: _has_lines(text, lines)) or _proven(file, lines, project_ids)


def _lines(file: Instructions, rule: Ban | Passage) -> list[str]:
    return [line.strip() for line in file.text.split("\n")[rule.line - 1 : rule.last_line]]


def _has_lines(text: str, lines: list[str]) -> bool:
    return bool(lines) and set(lines) <= {line.strip() for line in text.splitlines()}


def _proven(file: Instructions, lines: list[str], project_ids: Sequence[int]) -> int:
    modified = os.stat(file.path).st_mtime_ns // 1_000_000
    committed = _committed(Path(os.path.realpath(file.path)), modified)
    edits = Call.objects.filter(
        session__project__in=project_ids, tool__in=(Tool.EDIT, Tool.WRITE), target=str(file.path), outcome=Outcome.OK
    )
    return min(
        modified,
        max((committed.get(line, modified) for line in lines), default=modified),
        *(int(at) for at, added in edits.values_list("at", "prose") if _has_lines(added, lines)),
    )


def _journalled(path: Path, holds: Callable[[str], bool]) -> int | None:
    """Through the proposals, since the journal belongs to the layer above."""
    same = Q(changes__path__in=(str(path), os.path.realpath(path)), changes__state="written")
    changes = Proposal.objects.filter(same).order_by("-changes__at")
    for at, *contents in changes.values_list("changes__at", "changes__before", "changes__after"):
        before, after = (bytes(each or b"").decode("utf-8-sig", "replace") for each in contents)
        if holds(after) and not holds(before):
            return int(at)
    return None


@lru_cache(maxsize=64)
def _committed(path: Path, modified: int) -> dict[str, int]:
    """A commit that comes after the file's date adds nothing, so the answer keeps until the file changes."""
    return committed_lines(path)
