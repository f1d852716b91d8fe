"""A file's versions, as the journal knows them, and going back to one."""

import hashlib
from dataclasses import dataclass
from itertools import takewhile

from ingest import clock
from ingest.errors import UserError
from ingest.installed import Installed
from skilldash.library.editing import as_it_is
from skilldash.models import Change
from skilldash.writer import undoing
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import write

_LABELS: dict[str, str] = {
    Change.Kind.NEW: "Accepted as new",
    Change.Kind.REFINEMENT: "Refined",
    Change.Kind.RESTORE: "Rolled back",
}


@dataclass(frozen=True)
class Version:
    number: int
    label: str
    content: bytes
    at: int = 0  # Unknown for a hand edit that has since been changed again.
    change: Change | None = None  # None if it was written outside skilldash.


def versions_of(item: Installed) -> list[Version]:
    """Oldest first. The last is the file as it is."""
    versions: list[Version] = []

    def found(content: bytes, at: int = 0) -> None:
        if not versions or versions[-1].content != content:
            versions.append(Version(len(versions) + 1, "Edited by hand" if versions else "As found", content, at))

    changes = Change.objects.filter(path=str(item.path), state=Change.State.WRITTEN, aside="")
    for change in changes.select_related("proposal").order_by("id"):
        # A rollback starts where the changes that it took back started, and may so lead nowhere new.
        first = change.is_rollback and change.taken_back.order_by("id").first()
        start = (first or change).contents[0]
        if start is not None:
            found(start)
        if start == change.after:
            continue
        label = _LABELS.get(change.kind, "Edited")
        versions.append(Version(len(versions) + 1, label, bytes(change.after or b""), change.at, change))
    found(item.text.encode(), item.modified_at)
    return versions


def pick(versions: list[Version], number: str) -> Version:
    for version in versions:
        if str(version.number) == number:
            return version
    raise UserError(f"There is no version {number}; they run from 1 to {len(versions)}.")


def hand_edits_after(versions: list[Version], target: Version) -> list[tuple[Version, Version]]:
    """Each with the version before it."""
    return [(versions[each.number - 2], each) for each in versions[target.number :] if not each.change]


def rollback_hash(versions: list[Version], target: Version) -> str:
    """Of the text that a rollback would replace, and the text that it would restore."""
    return hashlib.sha256(ascii((versions[-1].content, target.content)).encode()).hexdigest()


def roll_back(item: Installed, number: str, *, shown: str = "") -> int:
    """Take back every later change, which gives back its cooldown and budget. Returns how many there were.

    It is a change itself, and so can be undone. `shown` is the `rollback_hash` of what the user saw.
    """
    if item.read_only:
        raise UserError(item.read_only)
    with writer_lock():
        versions = versions_of(as_it_is(item))
        target, current = pick(versions, number), versions[-1].content
        if target.content == current:
            return 0
        if shown and shown != rollback_hash(versions, target):
            raise undoing.Blocked(f"{item.name} has changed since that page was shown, so nothing was rolled back.")
        if edits := hand_edits_after(versions, target):
            raise undoing.Blocked(
                f"Version {edits[0][1].number} is a hand edit, which rolling back would destroy; nothing was changed."
            )
        later = [each.change for each in reversed(versions[target.number :]) if each.change]
        if any(change.before is None for change in later):
            raise UserError(f"Version {number} was an earlier file at the same path; nothing was changed.")
        plan = Plan(Change.Kind.RESTORE, item.boundary, (FileWrite(item.path, current, target.content),))
        write(plan, clock.now(), taking_back=_taken_back(later))
        return len(later)


def _taken_back(later: list[Change]) -> list[Change]:
    """Newest first, up to one that still stands in other files. Earlier rollbacks among them go too."""
    own = list(takewhile(_is_of_one_file, later))
    if not own:
        return []
    return list(
        Change.objects.listed().filter(path=own[-1].path, id__gte=own[-1].id, state=Change.State.WRITTEN, aside="")
    )


def _is_of_one_file(change: Change) -> bool:
    """A line in git's exclude list does not count: the file that it names is staying."""
    return not (change.part_of_id or change.is_rollback) and all(part.is_exclusion for part in change.parts.all())
