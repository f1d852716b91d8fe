"""Taking a change back, and nothing that has been written since."""

import os
from pathlib import Path

from django.db import transaction

from detection.models import Proposal
from ingest.errors import UserError
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.journal import begin_undo, carry_out, ends, settle, writer_lock
from skilldash.writer.places import project_of, relocate
from skilldash.writer.plans import FileWrite
from skilldash.writer.retiring import retired, reversed_links
from skilldash.writer.reversals import Reversal
from skilldash.writer.undo_plans import UndoPlan


class Blocked(UserError):
    """Something that has happened since is in the way."""


class EditedSince(Blocked):
    def __init__(self, edits: list[FileWrite]) -> None:
        super().__init__(f"{edits[0].path} has been edited since, and undoing would destroy that; nothing was changed.")
        self.edits = edits


class BuiltOn(Blocked):
    def __init__(self, later: Change) -> None:
        super().__init__(f"Change {later.id} came later to {later.path} and builds on this one; undo that one first.")
        self.later = later


class FolderGone(Blocked):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"The project's folder is no longer at {folder}, so nothing was undone.")
        self.folder = folder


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


def undo(change: Change, *, anyway: bool = False, moved_to: str = "") -> bool:
    """False if it was undone already. Its proposal returns to pending.

    `anyway` leaves what the user has edited, or what is in a folder that is gone. `moved_to` is its new place.
    """
    with writer_lock():
        change.refresh_from_db()
        change = change.part_of or change
        if change.state != Change.State.WRITTEN:
            return False
        reversal = _follow(change, moved_to, anyway) if moved_to else _plan(change, anyway)
        begin_undo(change, reversal)
        try:
            if change.aside and os.path.lexists(ends(change)[1]):
                files.move(*reversed(ends(change)))
            carry_out(reversal.steps)
        except (OSError, UserError):
            settle(change, in_effect=True)
            raise
        settle(change, in_effect=False)
    return True


def obstacle(change: Change) -> UserError | None:
    """Why undoing it would be refused."""
    try:
        _plan(change, anyway=False)
    except UserError as error:
        return error
    except OSError as error:
        return UserError(f"Cannot read {error.filename}: {error.strerror}.")
    return None


def describe_undone(change: Change) -> str:
    outcome = f": {change.outcome}" if change.outcome else ""
    return f"Undid change {change.id}{outcome}.{' Its proposal is pending again.' if change.proposal_id else ''}"


def is_rollback(change: Change) -> bool:
    return change.is_rollback


def later_change(change: Change) -> Change | None:
    """A change that stands on this one, and has to be undone first."""
    return found.later if isinstance(found := obstacle(change), BuiltOn) else None


def later_edits(change: Change) -> list[FileWrite]:
    """From what was written to what is there, for each file in which the user has edited what the change wrote."""
    return found.edits if isinstance(found := obstacle(change), EditedSince) else []


def _plan(change: Change, anyway: bool) -> Reversal:
    if (project := project_of(change)) and not os.path.isdir(project):
        if anyway:
            return Reversal(revives=False, outcome=f"changed no file, since {project} is gone")
        raise FolderGone(project)
    if later := _later_move(change) or _later_link(change) or _after_rollback(change):
        raise BuiltOn(later)
    if change.aside:
        source, destination = ends(change)
        moved = f"moved {change.subject} back to {source}"
        if not os.path.lexists(destination):
            return Reversal(outcome=f"found {destination} already gone")
        return Reversal(reversed_links(change), outcome=moved)
    for part in change.with_parts():
        files.check_inside(Path(part.path), Path(part.folder), link=part.is_link)
    plan = UndoPlan(change)
    if plan.later:
        raise BuiltOn(plan.later)
    if plan.edits and not anyway:
        raise EditedSince(plan.edits)
    return plan.reversal


@transaction.atomic
def _follow(change: Change, moved_to: str, anyway: bool) -> Reversal:
    """The journal learns of the new folder only if the change is found in it."""
    old, new = project_of(change), Path(os.path.expanduser(moved_to))
    if old is None or os.path.isdir(old):
        raise Blocked(f"The folder of change {change.id} has not moved, so nothing was undone.")
    if not (new.is_absolute() and os.path.isdir(new)):
        raise Blocked(f"There is no folder at {new}." if new.is_absolute() else "Give the folder's full path.")
    relocate(old, new)
    change.refresh_from_db()
    reversal = _plan(change, anyway)
    if not (reversal.steps or anyway or (change.aside and os.path.lexists(ends(change)[1]))):
        raise Blocked(f"Nothing of change {change.id} is in {new}, so nothing was undone.")
    return reversal


def _later_move(change: Change) -> Change | None:
    """A retirement, a restoration or a repair that has taken the change's file somewhere else."""
    paths = [Path(part.path) for part in change.with_parts()]
    moves = Change.objects.filter(id__gt=change.id, state=Change.State.WRITTEN, after=None).exclude(part_of=change)
    for other in moves.defer("before").order_by("-id"):
        if not any(path.is_relative_to(other.path) for path in paths):
            continue
        if other.is_link and other.part_of and not change.aside and other.part_of in retired():
            return other.part_of
        if change.aside and other.aside == change.aside:
            return other
        is_elsewhere = os.path.lexists(other.aside) if other.aside else other.kind == Change.Kind.REPAIR
        if is_elsewhere and not os.path.lexists(other.path):
            return other.part_of or other
    return None


def _later_link(change: Change) -> Change | None:
    """The sharing of the skill that this change added, whose links would be left leading nowhere."""
    if change.kind != Change.Kind.NEW:
        return None
    links = Change.objects.filter(kind=Change.Kind.SHARE, state=Change.State.WRITTEN, is_link=True, id__gt=change.id)
    folder = files.real(Path(change.path).parent)
    return next((each.part_of or each for each in links.order_by("-id") if files.real(Path(each.path)) == folder), None)


def _after_rollback(change: Change) -> Change | None:
    """What a rollback took back cannot stand again beside a change that has used its proposal, cooldown or budget."""
    proposals = Proposal.objects.filter(changes__rollback=change)
    if not proposals.exists():
        return None
    later = Change.objects.listed().filter(id__gt=change.id, state=Change.State.WRITTEN)
    refinements = later.filter(kind=Change.Kind.REFINEMENT).to_file(Path(change.path))
    return later.filter(proposal__in=proposals).first() or refinements.last()
