"""Taking a change back, unless that would destroy something written since."""

from pathlib import Path

from django.db import transaction

from ingest.errors import UserError
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.journal import ends, set_state, settle, writer_lock
from skilldash.writer.plans import FileWrite


class Blocked(UserError):
    """Something written since is in the way."""


class EditedSince(Blocked):
    def __init__(self, edits: list[FileWrite]) -> None:
        super().__init__(f"{edits[0].path} has been edited since, and undoing would destroy that; nothing was changed.")
        self.edits = edits


def find_change(name: str | None) -> Change:
    """The change with this number, or else the latest one that stands."""
    changes = Change.objects.listed()
    if name is None:
        if latest := changes.filter(state=Change.State.WRITTEN).first():
            return latest
        raise UserError("There is no change to undo.")
    if name.isdecimal() and len(name) < 19 and (named := changes.filter(id=int(name)).first()):
        return named
    raise UserError(f"There is no change {name}; the History page lists them by number.")


def undo(change: Change) -> bool:
    """False if it was undone already. Its proposal returns to pending."""
    with writer_lock():
        change.refresh_from_db()
        change = change.part_of or change
        if change.state != Change.State.WRITTEN:
            return False
        _check_nothing_is_lost(change)
        set_state(change, Change.State.UNDOING)
        try:
            if change.aside:
                files.move(*reversed(ends(change)))
            elif files.read(Path(change.path)) != change.before:
                files.put(Path(change.path), _bytes(change.before))
        except (OSError, UserError):
            settle(change, in_effect=True)
            raise
        with transaction.atomic():
            _follow_undo(change)
            settle(change, in_effect=False)
    return True


def is_rollback(change: Change) -> bool:
    """It restored a file's text, where any other restoration moves a file."""
    return change.kind == Change.Kind.RESTORE and not change.aside


@transaction.atomic
def take_back(changes: list[Change]) -> None:
    """Record as undone the changes whose text a rollback has just replaced."""
    for change in changes:
        set_state(change, Change.State.UNDOING)
        settle(change, in_effect=False)


def taken_back(rollback: Change) -> list[Change]:
    """The undone changes that lead from the text which it restored to the text which it replaced, newest first."""
    chain: list[Change] = []
    content = rollback.before
    for change in Change.objects.filter(path=rollback.path, aside="", id__lt=rollback.id).order_by("-id"):
        if is_rollback(change) or change.after != content:
            continue
        if change.state != Change.State.UNDONE:
            break
        chain.append(change)
        content = change.before
        if content == rollback.after:
            return chain
    return []


def describe_undone(change: Change) -> str:
    if change.aside:
        outcome = f"moved {change.subject} back to {ends(change)[0]}"
    else:
        outcome = f"removed {change.path}" if change.before is None else f"{change.path} is as it was"
    return f"Undid change {change.id}: {outcome}.{' Its proposal is pending again.' if change.proposal_id else ''}"


def later_change(change: Change) -> Change | None:
    """A change that stands on this one, and has to be undone first."""
    paths = [Path(part.path) for part in change.with_parts()]
    later = Change.objects.filter(id__gt=change.id, state=Change.State.WRITTEN).exclude(part_of=change)
    for other in later.defer("before", "after").order_by("-id"):
        if any(path.is_relative_to(other.path) for path in paths) and _is_in_the_way(other, change):
            return other.part_of or other
    return None


def later_edits(change: Change) -> list[FileWrite]:
    """From what was written to what is there, for each file that is neither as it was left nor as it was found."""
    found = [(part, files.read(Path(part.path))) for part in change.with_parts() if not part.aside]
    return [
        FileWrite(Path(part.path), _bytes(part.after), current or b"")
        for part, current in found
        if current not in (part.before, part.after)
    ]


def _follow_undo(change: Change) -> None:
    """What a rollback took back stands again. A rollback to the text that is now gone has nothing left to undo."""
    for each in taken_back(change) if is_rollback(change) else ():
        settle(each, in_effect=True)
    if not change.aside:
        for later in Change.objects.filter(path=change.path, id__gt=change.id, state=Change.State.WRITTEN):
            if is_rollback(later):
                set_state(later, Change.State.UNDONE)


def _is_in_the_way(other: Change, change: Change) -> bool:
    if is_rollback(other) and other.after == change.after:
        return False
    if other.aside:
        return other.aside == change.aside or not Path(other.path).exists()
    return not change.aside and files.read(Path(other.path)) is not None


def _check_nothing_is_lost(change: Change) -> None:
    if later := later_change(change):
        raise Blocked(f"Change {later.id} came later to {later.path}; undo that one first.")
    if not change.aside:
        for part in change.with_parts():
            files.check_inside(Path(part.path), Path(part.folder))
    if edits := later_edits(change):
        raise EditedSince(edits)


def _bytes(content: bytes | memoryview | None) -> bytes | None:
    return None if content is None else bytes(content)
