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
from skilldash.writer.whereabouts import Move, moves

_WRITTEN = Change.State.WRITTEN
_EDITED, _GONE, _NO_TRACE = "left your edit in {}", "found {} already gone", "found nothing of it left in {}"


class UndoPlan:
    """Nothing is written in making one."""

    def __init__(self, change: Change) -> None:
        self.change, self.reversal = change, Reversal()
        self.edits: list[FileWrite] = []  # From what was written to what is there, where the two cannot be parted.
        self.later: Change | None = None  # Has rewritten what this one wrote, and must be undone first.
        self._outcomes: dict[str, list[str]] = defaultdict(list)
        self._rows = change.with_parts()
        self._links = set(Change.objects.filter(is_link=True).values_list("path", flat=True))
        pairs = [(new, old) for new, old in pairwise(self._rows) if _is_move(new, old)]
        for new, old in pairs:
            self._move_back(new, old)
        rest = [row for row in self._rows if not any(row in pair for pair in pairs)]
        found = [(row, self._read(row.path)) for row in rest if not row.is_exclusion]
        for row, _ in found:
            if row.is_link:
                self._unlink(row)
            else:
                self._revert(row)
        for row, content in found:
            for move in moves(row, self._read, content):
                self._follow(row, move)
        for row in (each for each in rest if each.is_exclusion):
            self._revert(row)
        self._keep_what_belongs_together()
        self.reversal.steps.sort(key=lambda step: step.before is not None)
        self.reversal.outcome = "; ".join(_said(wording, paths) for wording, paths in self._outcomes.items() if paths)

    def _revert(self, row: Change) -> None:
        current, needs = self._read(row.path), self._needs(row)
        keep, rewriter, again = self._rebase(row, needs)
        keep |= _shared_lines(row, current)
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
        self._put(row.path, result.content)
        self._outcomes[_outcome(row, current, result, bool(needs.users or needs.owed))].append(row.path)

    def _follow(self, row: Change, move: Move) -> None:
        """Lines that may have been there all along, and a file that has been given a new name, count as an edit."""
        path, current = move.row.path, self._read(move.row.path)
        keep = move.keep | _shared_lines(row, current)
        result = revert(move.row, current, keep) if is_by_line(row) else Reverted(current, edited=True)
        if result == Reverted(current):
            return
        self.reversal.revives = False
        if row.lookalikes is None:
            result = Reverted(current, edited=True)
        if result.edited:
            self.edits.append(FileWrite(Path(path), None if current == row.after else row.contents[1], current or b""))
        else:
            self._rebase(move.row, Needs(users=keep), is_moved=True)
        self._put(path, result.content)
        for wording in (_GONE, _NO_TRACE):
            self._outcomes[wording] = [each for each in self._outcomes.get(wording, ()) if each not in (row.path, path)]
        self._outcomes[_EDITED if result.edited else "took it out of {} (where it had been moved)"].append(path)

    def _put(self, path: str, content: bytes | None) -> None:
        """A file has one step, so that it shows whether that has been taken."""
        if content == (current := self._read(path)):
            return
        if earlier := self._step_at(path):
            self.reversal.steps.remove(earlier)
        self.reversal.steps.append(Step(path, earlier.before if earlier else current, content, _is_executable(path)))

    def _unlink(self, row: Change) -> None:
        """Whatever the user has put in the link's place is theirs."""
        current = self._read(row.path)
        if current == row.contents[1]:
            self.reversal.steps.append(Step(row.path, current, None, is_link=True))
            self._outcomes["removed {}"].append(row.path)
        else:
            self._outcomes[_GONE if current is None else "left what is now at {}"].append(row.path)

    def _rebase(
        self, row: Change, needs: Needs, is_moved: bool = False
    ) -> tuple[set[str], Change | None, Change | None]:
        """Take the change out of the journal's later copies of the file.

        Gives the lines that are not its to take, the change that reworded it, and the one that wrote it afresh.
        """
        keep, ours, rewriter = set(needs.users), added_keys(row), None
        alive = Change.objects.filter(Q(state=_WRITTEN) | Q(rollback__isnull=False), id__gt=row.id)
        for other in alive.exclude(part_of=self.change).to_file(Path(row.path)):
            owner, (was, became) = other.part_of or other, other.contents
            before = revert(row, was, keep)
            is_the_move = is_moved and other.kind == Change.Kind.EDIT
            if other.state == _WRITTEN and not other.is_rollback and not is_the_move:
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
            self._outcomes[_GONE].append(new.path)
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
        step = self._step_at(path)
        return step.after if step else files.read(Path(path), link=path in self._links)

    def _step_at(self, path: str) -> Step | None:
        return next((each for each in reversed(self.reversal.steps) if each.path == path), None)


def _shared_lines(row: Change, content: bytes | None) -> set[str]:
    if row.kind != Change.Kind.RULE:
        return set()
    rules = Change.objects.filter(state=_WRITTEN, kind=Change.Kind.RULE, id__gt=row.id)
    return last_copies(row, rules.to_file(Path(row.path)), content)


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
        return _EDITED
    if result.content == current:
        if current is None:
            return _GONE
        return "left what is still needed in {}" if is_needed else _NO_TRACE
    if result.content is None:
        return "removed {}"
    return "restored {}" if result.content == row.before else "took it out of {} and kept the rest"


def _said(wording: str, paths: list[str]) -> str:
    more = len(paths) - 1
    return wording.format(paths[0] + (f" and {more} more file{'s' * (more > 1)}" if more else ""))
