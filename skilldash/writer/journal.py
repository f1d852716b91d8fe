"""Keeping the journal and the disk in agreement.

A change is recorded as begun, carried out, and then settled by looking at the disk. Its main file is the point of
no return, and is written last. An undo is recorded with all of its steps, of which the first is that point. So
settling is the same after success, an error or a killed process.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from django.db import connection, transaction
from django.db.models import Q

from detection.models import Proposal
from ingest.errors import UserError
from ingest.lock import named_lock
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.reversals import Reversal, Step
from skilldash.writer.reverting import is_in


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
    """Bring the other files, the journal and the proposal into line with the point of no return."""
    parts = change.with_parts()
    is_undo = change.state == Change.State.UNDOING
    for step in _reversal_of(change).steps if is_undo else map(_step, parts):
        files.clear_staging(Path(step.path))
    if in_effect is None:
        in_effect = not _finish_undo(change) if is_undo and not change.aside else _is_in_effect(change)
    if is_undo and in_effect:
        with suppress(OSError):  # What stays undone is as if done by hand, and the next undo finds it so.
            _retrace(_reversal_of(change).steps)
    elif is_undo and change.aside:
        with suppress(OSError, UserError):  # The move is what counts, and its links follow if they can.
            carry_out(_reversal_of(change).steps)
    elif not is_undo and not in_effect:
        _retrace([_step(part) for part in parts[1:]])
    _tidy(parts)
    with transaction.atomic():
        if in_effect:
            _record(change, Change.State.WRITTEN)
            for each in change.taken_back.filter(state=Change.State.WRITTEN):
                _record(each, Change.State.UNDONE)
        elif is_undo:
            _record_undo(change, _reversal_of(change))
        else:
            change.delete()


def begin_undo(change: Change, reversal: Reversal) -> None:
    change.reversal = msgspec.msgpack.encode(reversal)
    with transaction.atomic():
        change.save(update_fields=["reversal"])
        set_state(change, Change.State.UNDOING)


def carry_out(steps: list[Step]) -> None:
    """Those that have not been taken yet."""
    for step in steps:
        if (content := _read(step)) == step.before:
            files.put(Path(step.path), step.after, new=content is None, executable=step.executable, link=step.is_link)
        elif content != step.after:
            raise UserError(f"{step.path} has just changed, so nothing was undone. Try again.")


def set_state(change: Change, state: Change.State) -> None:
    Change.objects.filter(Q(id=change.id) | Q(part_of=change)).update(state=state)
    change.state = state


def ends(change: Change) -> tuple[Path, Path]:
    """From where to where a retirement or a restoration moves."""
    path, aside = Path(change.path), Path(change.aside)
    return (path, aside) if change.kind == Change.Kind.RETIRE else (aside, path)


def _is_in_effect(change: Change) -> bool:
    """If the file has been edited since the crash, the change stands unless there is no trace of it."""
    if change.aside:
        source, destination = ends(change)
        return os.path.lexists(destination) and not os.path.lexists(source)
    if change.is_link:
        return _read(_step(change)) == change.contents[1]
    try:
        content = files.read(Path(change.path))
        return is_in(change, content) or (content is None and change.before is not None)
    except (OSError, UserError):
        return True


def _finish_undo(change: Change) -> bool:
    steps = _reversal_of(change).steps
    try:
        if steps and _read(steps[0]) != steps[0].after:
            return False
        carry_out(steps)
    except (OSError, UserError):
        return False
    return True


def _reversal_of(change: Change) -> Reversal:
    """An earlier release stored none, and undid whole files."""
    if change.reversal is not None:
        return msgspec.msgpack.decode(change.reversal, type=Reversal)
    steps = [_step(part) for part in change.with_parts() if not part.aside]
    return Reversal([Step(step.path, step.after, step.before, step.executable) for step in steps])


def _step(row: Change) -> Step:
    """The journal keeps no permissions, so a removed file comes back executable if it is a script."""
    before, after = row.contents
    return Step(row.path, before, after, (before or after or b"").startswith(b"#!"), row.is_link)


def _read(step: Step) -> bytes | None:
    return files.read(Path(step.path), link=step.is_link)


def _retrace(steps: list[Step]) -> None:
    """Files come back before any goes, so that one which was moving is never in neither place."""
    for step in sorted(steps, key=lambda step: step.before is None):
        if _read(step) == step.after:
            new = step.after is None
            files.put(Path(step.path), step.before, new=new, executable=step.executable, link=step.is_link)


def _tidy(parts: list[Change]) -> None:
    """Remove the empty folders that the writer made, for this change or for one undone while this one was in them.

    So too those that a move has left empty.
    """
    made = {Path(folder) for folders in Change.objects.values_list("made_folders", flat=True) for folder in folders}
    above = {folder for part in parts for path in (part.path, part.aside) for folder in Path(path).parents}
    left = (part for part in parts if part.after is None and not (part.aside or part.is_link))
    vacated = {each for part in left for each in Path(part.path).parents if Path(part.folder) in each.parents}
    files.remove_empty(made & above | vacated)


def _record(change: Change, state: Change.State) -> None:
    set_state(change, state)
    change.reversal = None
    change.save(update_fields=["reversal", "outcome"])
    stands = state == Change.State.WRITTEN
    Proposal.objects.filter(changes=change).update(
        state=Proposal.State.ACCEPTED if stands else Proposal.State.PENDING,
        decided_at=change.at if stands else None,
        deferred_until=None,
        reason="",
    )


def _record_undo(change: Change, reversal: Reversal) -> None:
    change.outcome = reversal.outcome
    _record(change, Change.State.UNDONE)
    for each in change.taken_back.all() if reversal.revives else ():
        _record(each, Change.State.WRITTEN)
    Change.objects.filter(rollback__in=[change.id, *reversal.voided]).update(rollback=None)
    Change.objects.filter(id__in=reversal.voided).update(
        state=Change.State.UNDONE, rollback=None, outcome=f"undoing change {change.id} left nothing of it to undo"
    )
    for id, step in reversal.rewritten.items():
        Change.objects.filter(id=id).update(before=step.before, after=step.after)
    for id, step in reversal.bequests:
        heir = Change.objects.get(id=id)
        heir.parts.create(
            kind=heir.kind,
            state=heir.state,
            at=heir.at,
            path=step.path,
            before=step.before,
            after=step.after,
            folder=change.folder,
        )
