"""Moving a skill, command or agent to where no agent loads it, and back."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from django.db import transaction

from ingest.errors import UserError
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.journal import carry_out, ends, settle, writer_lock
from skilldash.writer.reversals import Step


def retire(path: Path, folder: Path, now: int, links: Iterable[Path] = ()) -> Change:
    """Move a file or a whole folder into `retired`, inside the `.claude` or config folder that holds it.

    That is the same disk, so the move is one rename. The `links` to it go too, and return with it.
    """
    if folder not in path.parents or ".." in path.relative_to(folder).parts:
        raise UserError(f"{path} is outside {folder}, so it is left alone.")
    with writer_lock():
        earlier = [change for change in retired() if change.path == str(path)]
        if earlier and not os.path.lexists(path):
            return earlier[0]
        aside = _free_place(folder / "retired" / path.relative_to(folder))
        steps = [
            Step(str(each), files.read(each, link=True), None, is_link=True) for each in links if each.is_symlink()
        ]
        change = Change(kind=Change.Kind.RETIRE, at=now, path=str(path), aside=str(aside), folder=str(folder))
        return _move(change, steps)


def restore(retirement: Change, now: int) -> Change:
    path, aside = retirement.path, retirement.aside
    with writer_lock():
        earlier = Change.objects.listed().filter(kind=Change.Kind.RESTORE, state=Change.State.WRITTEN, aside=aside)
        return earlier.first() or _move(
            Change(kind=Change.Kind.RESTORE, at=now, path=path, aside=aside, folder=retirement.folder),
            reversed_links(retirement),
        )


def reversed_links(change: Change) -> list[Step]:
    """The steps that take back what a move did to links, wherever nothing else has taken their place."""
    steps = (Step(part.path, *part.contents[::-1], is_link=True) for part in change.parts.filter(is_link=True))
    return [step for step in steps if files.read(Path(step.path), link=True) == step.before]


def retired() -> list[Change]:
    """The retirements whose files are still set aside, newest first."""
    retirements = Change.objects.listed().filter(kind=Change.Kind.RETIRE, state=Change.State.WRITTEN)
    return [change for change in retirements if os.path.lexists(change.aside)]


def retirement_of(change: Change) -> Change | None:
    """The one that has since set aside what this change wrote."""
    later = (each for each in retired() if each.id > change.id and Path(change.path).is_relative_to(each.path))
    return None if os.path.lexists(change.path) else next(later, None)


def retired_proposals() -> set[str]:
    """The ids of those whose new file has been set aside."""
    if not (aside := retired()):
        return set()
    written = Change.objects.filter(state=Change.State.WRITTEN, before=None, proposal__isnull=False)
    return {
        id
        for id, path in written.values_list("proposal_id", "path")
        if any(Path(path).is_relative_to(each.path) for each in aside) and not os.path.lexists(path)
    }


def _free_place(wanted: Path) -> Path:
    """Never one that the journal has named before, so that each place belongs to one retirement."""
    used = set(Change.objects.values_list("aside", flat=True))
    places = (wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted for number in count(1))
    return next(place for place in places if str(place) not in used and not os.path.lexists(place))


def _move(change: Change, links: list[Step]) -> Change:
    source, destination = ends(change)
    change.made_folders = files.missing_folders([destination])
    with transaction.atomic():
        change.save()
        for step in links:
            fields = {"path": step.path, "before": step.before, "after": step.after, "is_link": True}
            change.parts.create(kind=change.kind, at=change.at, folder=str(Path(step.path).parent), **fields)
    try:
        carry_out(links)
        files.move(source, destination)
    except (OSError, UserError):
        settle(change, in_effect=False)
        raise
    settle(change, in_effect=True)
    return change
