"""Which logs to read first, so that a long first reading has something to show early."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ingest.clients import opening_of
from ingest.clients.client import Opening
from ingest.clients.logs import Readable
from ingest.repositories import repository_root

FIRST_BYTES = 32 * 2**20  # Some forty sessions, which the helpers can read while the server starts.
_GROWTH = 3


def latest_parts(logs: Sequence[Readable]) -> Iterator[set[str]]:
    """The names of the latest project's latest logs, then of ever more, for as long as that is under half of all."""
    budget, total = FIRST_BYTES, sum(log.size for log in logs)
    if 2 * budget > total:
        return
    chosen: set[str] = set()
    size = 0
    for session in _latest_first(logs):
        chosen.update(log.name for log in session)
        size += sum(log.size for log in session)
        if 2 * size > total:
            return
        if size >= budget:
            yield set(chosen)
            budget = _GROWTH * size


def _latest_first(logs: Sequence[Readable]) -> list[list[Readable]]:
    """Each session's logs, project by project. The records tell the time: a copied file's own is that of the copy."""
    sessions: dict[str, list[Readable]] = defaultdict(list)
    openings: dict[str, Opening] = {}
    for log in logs:
        opening = opening_of(log)
        sessions[opening.session_id].append(log)
        openings[opening.session_id] = max(opening, openings.get(opening.session_id, opening), key=lambda each: each.at)
    roots = {folder: repository_root(folder) for folder in {each.folder for each in openings.values()}}
    latest = {roots[each.folder]: each.at for each in sorted(openings.values(), key=lambda each: each.at)}
    order = sorted(openings.values(), key=lambda each: (latest[roots[each.folder]], each.at), reverse=True)
    return [sessions[each.session_id] for each in order]
