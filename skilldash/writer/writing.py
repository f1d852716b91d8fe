"""Carrying out a plan."""

from collections.abc import Collection

from django.db import transaction

from detection.models import Proposal
from ingest.errors import UserError
from skilldash.models import Change
from skilldash.writer import files, guardrails
from skilldash.writer.journal import settle, writer_lock
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.whereabouts import lookalikes

NOT_AS_SHOWN = "What would be written is not what was shown, so nothing was written. Review it again."


class FileChanged(UserError):
    """What would be written, or written over, is not what the user saw."""


def write(plan: Plan, now: int, proposal: Proposal | None = None, *, taking_back: Collection[Change] = ()) -> Change:
    """Write all of a plan or none of it. Along with it the proposal becomes accepted, and `taking_back` undone."""
    try:
        return _write(plan, now, proposal, taking_back)
    except files.LinkRefused:
        return _write(plan.without_links, now, proposal, taking_back)


def _write(plan: Plan, now: int, proposal: Proposal | None, taking_back: Collection[Change]) -> Change:
    if plan.obstacle:
        raise UserError(plan.obstacle)
    writes = [each for each in plan.writes if each.after != each.before or each.removed]
    if not writes:
        raise UserError("That would change nothing, so nothing was written.")
    with writer_lock():
        for each in writes:
            files.check_inside(each.path, each.folder or plan.folder, link=each.is_link)
            _check_unchanged(each)
            if plan.kind == Change.Kind.REFINEMENT or (proposal and proposal.kind == Proposal.Kind.REFINEMENT):
                guardrails.enforce(each, proposal, now)
        rows = [_row(plan, each, now) for each in writes]
        with transaction.atomic():
            change = _begin(rows, proposal)
            Change.objects.filter(id__in=[each.id for each in taking_back]).update(rollback=change)
        try:
            for each in reversed(writes):
                _check_unchanged(each)  # Again: the journal may have waited for the database.
                content = None if each.removed else each.after
                files.put(each.path, content, new=each.before is None, executable=each.executable, link=each.is_link)
        except (OSError, UserError):
            settle(change, in_effect=False)
            raise
        settle(change, in_effect=True)
    return change


def _check_unchanged(write: FileWrite) -> None:
    if files.read(write.path, link=write.is_link) != write.before:
        what = "already exists" if write.before is None else "has changed since it was shown"
        raise FileChanged(f"{write.path} {what}, so nothing was written.")


def _row(plan: Plan, write: FileWrite, now: int) -> Change:
    row = Change(
        kind=plan.kind,
        at=now,
        path=str(write.path),
        before=write.before,
        after=None if write.removed else write.after,
        is_link=write.is_link,
        folder=str(write.folder or plan.folder),
        made_folders=files.missing_folders([write.path]),
    )
    row.lookalikes = lookalikes(row)
    return row


def _begin(rows: list[Change], proposal: Proposal | None) -> Change:
    change, *parts = rows
    change.proposal = proposal
    change.save()
    change.parts.add(*parts, bulk=False)
    return change
