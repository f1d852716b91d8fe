"""Keeping the journal and the disk in agreement.

A change is recorded as begun, carried out, and then settled by looking at the disk. Its main file is the point of
no return: written last, and undone first. So settling is the same after success, an error or a killed process.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction
from django.db.models import Q

from detection.models import Proposal
from ingest.lock import named_lock
from skilldash.models import Change
from skilldash.writer import files


@contextmanager
def writer_lock() -> Iterator[None]:
    """One writer at a time, which first settles whatever a killed one left. A thread may take it again."""
    lock = named_lock("writer")
    with lock:
        if lock.lock_counter == 1:
            if not connection.in_atomic_block:
                # The old bytes must outlast a power cut before the file that holds them is replaced.
                connection.cursor().execute("PRAGMA synchronous=FULL")
            for change in Change.objects.unsettled():
                settle(change)
        yield


def recover() -> None:
    if Change.objects.unsettled().exists():
        with writer_lock():
            pass


def settle(change: Change, *, in_effect: bool | None = None) -> None:
    """Bring the other files, the journal and the proposal into line with the main file."""
    in_effect = _is_in_effect(change) if in_effect is None else in_effect
    parts = change.with_parts()
    for part in parts:
        files.clear_staging(Path(part.path))
    if not in_effect:
        _take_back(parts[1:])
    _tidy(parts)
    with transaction.atomic():
        if in_effect:
            _decide(change, Proposal.State.ACCEPTED, change.at)
            set_state(change, Change.State.WRITTEN)
        elif change.state == Change.State.UNDOING:
            _decide(change, Proposal.State.PENDING, None)
            set_state(change, Change.State.UNDONE)
        else:
            change.delete()


def set_state(change: Change, state: Change.State) -> None:
    Change.objects.filter(Q(id=change.id) | Q(part_of=change)).update(state=state)
    change.state = state


def ends(change: Change) -> tuple[Path, Path]:
    """From where to where a retirement or a restoration moves."""
    path, aside = Path(change.path), Path(change.aside)
    return (path, aside) if change.kind == Change.Kind.RETIRE else (aside, path)


def _is_in_effect(change: Change) -> bool:
    """A file edited since the crash is neither version. The change then stands, so that its old bytes are kept."""
    if change.aside:
        source, destination = ends(change)
        return os.path.lexists(destination) and not os.path.lexists(source)
    try:
        return files.read(Path(change.path)) != change.before
    except OSError:
        return True


def _take_back(parts: list[Change]) -> None:
    """The journal keeps no permissions, so a removed file comes back executable if it is a script."""
    for part in parts:
        if files.read(Path(part.path)) == part.after:
            before, gone = None if part.before is None else bytes(part.before), part.after is None
            files.put(Path(part.path), before, new=gone, executable=gone and (before or b"").startswith(b"#!"))


def _tidy(parts: list[Change]) -> None:
    """Remove the empty folders that the writer made, for this change or for one undone while this one was in them.

    So too those that a move has left empty.
    """
    made = {Path(folder) for folders in Change.objects.values_list("made_folders", flat=True) for folder in folders}
    above = {folder for part in parts for path in (part.path, part.aside) for folder in Path(path).parents}
    left = (part for part in parts if part.after is None and not part.aside)
    vacated = {each for part in left for each in Path(part.path).parents if Path(part.folder) in each.parents}
    files.remove_empty(made & above | vacated)


def _decide(change: Change, state: Proposal.State, at: int | None) -> None:
    Proposal.objects.filter(changes=change).update(state=state, decided_at=at, deferred_until=None, reason="")
