"""A file's versions, as the journal knows them, and going back to one."""

from dataclasses import dataclass

from ingest.errors import UserError
from ingest.installed import Installed
from skilldash.models import Change
from skilldash.writer import undoing
from skilldash.writer.journal import writer_lock

_LABELS: dict[str, str] = {Change.Kind.NEW: "Accepted as new", Change.Kind.REFINEMENT: "Refined"}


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
        if change.before is not None:
            found(bytes(change.before))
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


def roll_back(item: Installed, number: str) -> int:
    """Undo every later change, which gives back its cooldown and budget. Returns how many there were."""
    if item.read_only:
        raise UserError(item.read_only)
    with writer_lock():
        versions = versions_of(item)
        target = pick(versions, number)
        if edits := hand_edits_after(versions, target):
            raise undoing.Blocked(
                f"Version {edits[0][1].number} is a hand edit, which rolling back would destroy; nothing was changed."
            )
        later = [each.change for each in reversed(versions[target.number :]) if each.change]
        if any(change.before is None for change in later):
            raise UserError(f"Version {number} was an earlier file at the same path; nothing was changed.")
        return sum(undoing.undo(change) for change in later)
