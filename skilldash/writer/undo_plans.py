"""Working out an undo: what each file is to hold, what becomes of later changes, and what is in the way."""

import os
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from django.db.models import Q

from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.alignment import Text, hunks
from skilldash.writer.needs import Needs, exclusion_needs, import_needs, last_copies
from skilldash.writer.plans import FileWrite
from skilldash.writer.reversals import Reversal, Step
from skilldash.writer.reverting import Reverted, added_keys, is_by_line, is_in, is_settings, revert

_WRITTEN = Change.State.WRITTEN


class UndoPlan:
    """Nothing is written in making one."""

    def __init__(self, change: Change) -> None:
        self.change, self.reversal = change, Reversal()
        self.edits: list[FileWrite] = []  # From what was written to what is there, where the two cannot be parted.
        self.later: Change | None = None  # Has rewritten what this one wrote, and must be undone first.
        self._outcomes: dict[str, list[str]] = defaultdict(list)
        self._rows = change.with_parts()
        self._links = set(Change.objects.filter(is_link=True).values_list("path", flat=True))
        moves = [(new, old) for new, old in pairwise(self._rows) if _is_move(new, old)]
        for new, old in moves:
            self._move_back(new, old)
        moved = {row.id for move in moves for row in move}
        for row in sorted(self._rows, key=lambda row: row.is_exclusion):
            if row.is_link:
                self._unlink(row)
            elif row.id not in moved:
                self._revert(row)
        self._keep_what_belongs_together()
        self.reversal.steps.sort(key=lambda step: step.before is not None)
        self.reversal.outcome = "; ".join(_said(wording, paths) for wording, paths in self._outcomes.items())

    def _revert(self, row: Change) -> None:
        current, needs = self._read(row.path), self._needs(row)
        keep, rewriter, again = self._rebase(row, needs)
        if row.kind == Change.Kind.RULE:
            rules = Change.objects.filter(state=_WRITTEN, kind=Change.Kind.RULE, id__gt=row.id)
            keep |= last_copies(row, rules.to_file(Path(row.path)), current)
        result = Reverted(current) if again else revert(row, current, keep | needs.owed)
        if current is not None and result.content is None and is_by_line(row) and os.path.islink(row.path):
            result = Reverted(b"")  # The file behind the link is the user's, and the link must lead somewhere.
        if again and is_settings(row) and is_in(row, current):
            self.later = self.later or again
        if result.edited:
            self.edits.append(FileWrite(Path(row.path), row.contents[1], current or b""))
            self.later = self.later or rewriter
        if result.edited or current is None:
            self.reversal.revives = False
        if needs.owed - keep and (bare := revert(row, current, keep).content) != result.content:
            self.reversal.bequests.append((needs.heir, Step(row.path, bare, result.content)))
        if result.content != current:
            self.reversal.steps.append(Step(row.path, current, result.content, _is_executable(row.path)))
        self._outcomes[_outcome(row, current, result, bool(needs.users or needs.owed))].append(row.path)

    def _unlink(self, row: Change) -> None:
        """Whatever the user has put in the link's place is theirs."""
        current = self._read(row.path)
        if current == row.contents[1]:
            self.reversal.steps.append(Step(row.path, current, None, is_link=True))
            self._outcomes["removed {}"].append(row.path)
        else:
            self._outcomes["found {} already gone" if current is None else "left what is now at {}"].append(row.path)

    def _rebase(self, row: Change, needs: Needs) -> tuple[set[str], Change | None, Change | None]:
        """Take the change out of the journal's later copies of the file.

        Gives the lines that are not its to take, the change that reworded it, and the one that wrote it afresh.
        """
        keep, ours, rewriter = set(needs.users), added_keys(row), None
        alive = Change.objects.filter(Q(state=_WRITTEN) | Q(rollback__isnull=False), id__gt=row.id)
        for other in alive.exclude(part_of=self.change).to_file(Path(row.path)):
            owner, (was, became) = other.part_of or other, other.contents
            before = revert(row, was, keep)
            if other.state == _WRITTEN and not other.is_rollback:
                if is_by_line(row):
                    keep |= _own_lines(other, ours) | (needs.owed if owner.id == needs.heir else set())
                elif is_in(row, became) and not is_in(row, was):
                    return keep, rewriter, owner
            after = revert(row, became, keep)
            if after.edited and not before.edited and other.state == _WRITTEN:
                rewriter = owner
            if is_by_line(row) or is_settings(row):
                self._rewrite(other, before, after)
        return keep, rewriter, None

    def _rewrite(self, row: Change, before: Reverted, after: Reverted) -> None:
        rollback = row.id if row.is_rollback else row.rollback_id
        is_alone = not (row.proposal_id or row.part_of_id or row.parts.exists())
        if rollback and (before.edited or after.edited or after.content is None):
            self.reversal.voided.append(rollback)
        elif before.content == after.content and is_alone and not row.rollback_id:
            self.reversal.voided.append(row.id)
        elif (before.content, after.content) != row.contents:
            self.reversal.rewritten[row.id] = Step(row.path, before.content, after.content)

    def _move_back(self, new: Change, old: Change) -> None:
        """With whatever the user has made of the file since."""
        content, in_the_way = self._read(new.path), self._read(old.path)
        later = Change.objects.filter(state=_WRITTEN, id__gt=old.id).exclude(part_of=self.change)
        if content is None:
            self._outcomes["found {} already gone"].append(new.path)
        elif other := later.to_file(Path(new.path)).last():
            self.later = other.part_of or other
        elif in_the_way not in (None, content):
            self.edits.append(FileWrite(Path(old.path), None, in_the_way or b""))
            self._outcomes["left {} where it is"].append(new.path)
        else:
            back = [Step(old.path, None, content, _is_executable(new.path))] if in_the_way is None else []
            self.reversal.steps += [*back, Step(new.path, content, None, _is_executable(new.path))]
            self._outcomes["moved back {}"].append(old.path)

    def _keep_what_belongs_together(self) -> None:
        """An edited skill keeps its references, and a guard whose entry stays keeps its file."""
        edited = {str(edit.path) for edit in self.edits}
        is_skill = self.change.kind in (Change.Kind.NEW, Change.Kind.SHARE)
        is_unit = is_skill or (is_settings(self.change) and self.change.path in edited)
        if edited and is_unit:
            self.reversal = Reversal(revives=False)
            self._outcomes = {"left {} with your edit": sorted(edited)}

    def _needs(self, row: Change) -> Needs:
        later = Change.objects.filter(state=_WRITTEN, id__gt=self.change.id, aside="").exclude(part_of=self.change)
        later = later.exclude(id__in=self.reversal.voided).exclude(part_of__lt=self.change.id)
        if not row.is_exclusion:
            return import_needs(row, list(later.filter(kind=Change.Kind.RULE).defer("before", "after")), self._read)
        rows = list(later.filter(path__startswith=str(Path(row.path).parents[2])))
        for each in rows:
            each.before = self.reversal.rewritten.get(each.id, each).before
        return exclusion_needs(row, self._rows, rows, self._read)

    def _read(self, path: str) -> bytes | None:
        """As the steps so far leave it."""
        step = next((each for each in reversed(self.reversal.steps) if each.path == path), None)
        return step.after if step else files.read(Path(path), link=path in self._links)


def _is_move(new: Change, old: Change) -> bool:
    return new.before is None and old.after is None and new.after == old.before


def _own_lines(row: Change, ours: set[str]) -> set[str]:
    """Those that a later change added or wrote again, as opposed to those into which it turned `ours`."""
    before, after = map(Text, row.contents)
    apart = (hunk for hunk in hunks(before, after) if ours.isdisjoint(before.keys[i] for i in hunk.removed))
    return added_keys(row) & ours.union(after.keys[i] for hunk in apart for i in hunk.added)


def _is_executable(path: str) -> bool:
    return os.name == "posix" and os.access(path, os.X_OK)


def _outcome(row: Change, current: bytes | None, result: Reverted, is_needed: bool) -> str:
    if result.edited:
        return "left your edit in {}"
    if result.content == current:
        if current is None:
            return "found {} already gone"
        return "left what is still needed in {}" if is_needed else "found nothing of it left in {}"
    if result.content is None:
        return "removed {}"
    return "restored {}" if result.content == row.before else "took it out of {} and kept the rest"


def _said(wording: str, paths: list[str]) -> str:
    more = len(paths) - 1
    return wording.format(paths[0] + (f" and {more} more file{'s' * (more > 1)}" if more else ""))
