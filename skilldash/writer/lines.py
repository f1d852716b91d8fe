"""Taking one change out of a text that has been edited since.

A three-way merge would stop at any edit that touches the change's lines, such as the next rule in the list, and would
not follow lines that have moved.
"""

from collections import Counter, defaultdict
from collections.abc import Set

from skilldash.writer.alignment import Hunk, Text, anywhere, hunks, in_order, is_worded
from skilldash.writer.remains import HEADING, as_written, is_alike, parents, shared_words


def revert_lines(before: Text, after: Text, current: Text, keep: Set[str]) -> tuple[str, bool]:
    """The text without the change, and whether a passage of it stays because it has been reworded or added to.

    Lines with a key in `keep` are somebody else's: they stay, and are no rewording.
    """
    merge = _Merge(before, after, as_written(before, after, current, keep), keep)
    changed = list(hunks(before, after))
    reworded = [hunk for hunk in changed if merge.is_reworded(hunk) or merge.is_added_to(hunk)]
    intact = [hunk for hunk in changed if hunk not in reworded]
    for hunk in reversed(intact):
        merge.take_out(hunk)
    placed = [merge.put_back(hunk) for hunk in intact]
    merge.spare_old_lines()
    respelt = merge.respell()
    return merge.text(), bool(reworded) or not (all(placed) and respelt)


class _Merge:
    def __init__(self, before: Text, after: Text, current: Text, keep: Set[str]) -> None:
        self.before, self.after, self.current, self.keep = before, after, current, keep
        self.unchanged = in_order(before, after)
        self.places = anywhere(after, current)
        self.theirs = Counter(before.keys[i] for i in self.unchanged)
        self.old_lines = {self.places[i] for i in self.unchanged.values() if i in self.places}
        known, found = {*before.keys, *keep}, set(self.places.values())
        self.fresh = {j for j, key in enumerate(current.keys) if is_worded(key) and key not in known} - found
        hanging = {(self.places.get(i), self.places.get(parent)) for i, parent in parents(after).items()}
        ours = {j for j in found if current.keys[j] not in known}
        self.newly_hanging = {j: up for j, up in parents(current).items() if (j, up) not in hanging and j not in ours}
        self.lines = list(current.lines)
        self.left = Counter(current.keys)
        self.dropped: set[int] = set()
        self.inserted: dict[int, list[str]] = defaultdict(list)

    def is_reworded(self, hunk: Hunk) -> bool:
        missing = [key for i in hunk.added if is_worded(key := self.after.keys[i]) and i not in self.places]
        if not missing:
            return False
        above, below = self._neighbours(hunk)
        in_place = [self.current.keys[j] for j in self.fresh if above < j < below]
        if in_place and (hunk.removed or (len(in_place) == 1 and any(shared_words(key, *in_place) for key in missing))):
            return True
        return any(is_alike(key, self.current.keys[j]) for key in missing for j in self.fresh)

    def is_added_to(self, hunk: Hunk) -> bool:
        """Without its line, one that has been indented beneath it would qualify the line above."""
        own = {j for j in self._found(hunk).values() if self.current.keys[j] not in self.keep}
        return any(parent in own and j not in own for j, parent in self.newly_hanging.items())

    def take_out(self, hunk: Hunk) -> None:
        found = self._found(hunk)
        for j in sorted(found.values(), reverse=True):
            key = self.current.keys[j]
            if is_worded(key) and key not in self.keep and (hunk.removed or not self._heads_new_lines(j)):
                self._drop(j)
        beside = {i: j for i, j in found.items() if j in self.dropped or not is_worded(self.after.keys[i])}
        own = list(self._spread(hunk, beside).values())
        for j in own:
            if self.current.keys[j] not in self.keep:
                self._drop(j)
        if not hunk.removed:
            self._keep_a_gap(hunk, own)

    def put_back(self, hunk: Hunk) -> bool:
        """False if there is no telling where."""
        old, wanted = self.before.keys, Counter(self.before.keys)
        back = [i for i in hunk.removed if is_worded(old[i]) and self.left[old[i]] >= wanted[old[i]]]
        lacking = [i for i in hunk.removed if i not in back]
        first = next((i for i in lacking if is_worded(old[i])), None)
        if not lacking or (back and first is None) or any(self.after.keys[i] in self.keep for i in hunk.added):
            return True
        at = self._place_of(hunk)
        if first is not None and (above := [i for i in back if i < first and old[i] in self.current.keys]):
            # They go under their heading, which something else has brought back.
            at = self._past(self.current.keys.index(old[above[-1]]) + 1, old[above[-1] + 1 : first], 1)
            lacking = [i for i in lacking if i >= first]
        if at is None:
            return bool(hunk.added)  # The user has deleted the whole passage, with what replaced these lines.
        if first is not None:  # Never between a line and what has since been indented beneath it.
            at = max((j + 1 for j, parent in self.newly_hanging.items() if parent < at <= j), default=at)
        keys = [old[i] for i in lacking]
        if first is not None or self.current.keys[at : at + len(keys)] != keys:
            self.inserted[at] += [self._as_now(self.before.lines[i]) for i in lacking]
            self.left.update(keys)
        return True

    def spare_old_lines(self) -> None:
        """A line that the change only moved stays where it is, if it could not go back to where it was."""
        wanted = Counter(self.before.keys)
        for j in sorted(self.dropped):
            if is_worded(key := self.current.keys[j]) and self.left[key] < wanted[key]:
                self.dropped.remove(j)
                self.left[key] += 1

    def respell(self) -> bool:
        """Give back the numbers and the spacing that the change altered. False if they have been altered again."""
        clean, places = True, in_order(self.after, self.current) | self.places
        for old, new in self.unchanged.items():
            was, became = self.before.lines[old].rstrip("\r\n"), self.after.lines[new].rstrip("\r\n")
            if was != became and (j := places.get(new)) is not None:
                if self.lines[j].rstrip("\r\n") == became:
                    self.lines[j] = was + self.lines[j].removeprefix(became)
                clean &= self.lines[j].rstrip("\r\n") == was
        return clean

    def text(self) -> str:
        lines: list[str] = []
        for j in range(len(self.lines) + 1):
            lines += filter(None, self.inserted[j] + ([] if j in self.dropped else self.lines[j : j + 1]))
        ended = [line if line.endswith("\n") else line + self.current.newline for line in lines[:-1]] + lines[-1:]
        text, last = "".join(ended), "".join(self.before.lines[-1:])
        if len(self.lines) - 1 in self.dropped and ended and ended[-1].rstrip("\r\n") == last and last:
            return text.rstrip("\r\n")  # As it was before the change had to end that line.
        return text.lstrip("\r\n") if 0 in self.dropped and not self.before.lines else text

    def _found(self, hunk: Hunk) -> dict[int, int]:
        """The hunk's lines that can only be its own. Where the user has the same line, one of the two may have gone."""
        keys = self.after.keys
        if any(is_worded(keys[i]) for i in hunk.added):
            found = {i: self.places[i] for i in hunk.added if i in self.places}
            return {i: j for i, j in found.items() if self.left[keys[i]] > self.theirs[keys[i]]}
        ordered = in_order(self.after, self.current)
        around = [ordered.get(i) for i in range(max(hunk.added.start - 1, 0), min(hunk.added.stop + 1, len(keys)))]
        together = None not in around and len({j - n for n, j in enumerate(around) if j is not None}) == 1
        return {i: ordered[i] for i in hunk.added} if together else {}

    def _spread(self, hunk: Hunk, found: dict[int, int]) -> dict[int, int]:
        """With the hunk's blank lines, fences and repeated lines that still adjoin those."""
        spread, taken = dict(found), set(found.values())
        for step in (1, -1):
            for i in hunk.added[::step]:
                j = spread.get(i - step, -2) + step
                if i in spread or j in taken or not 0 <= j < len(self.lines):
                    continue
                key = self.current.keys[j]
                if key == self.after.keys[i] and (not is_worded(key) or (self.places.get(i) == j and self.theirs[key])):
                    spread[i] = j
                    taken.add(j)
        return spread

    def _keep_a_gap(self, hunk: Hunk, own: list[int]) -> None:
        """A blank line that the change brought now sets off whatever has been added after its lines."""
        for j in own:
            above, below = self._surviving(j, -1), self._surviving(j, 1)
            if self.current.keys[j] or above is None or below is None:
                continue
            is_new = self.after.keys[hunk.added.stop : hunk.added.stop + 1] != [self.current.keys[below]]
            if self.current.keys[above] and self.current.keys[below] and is_new:
                self.dropped.discard(j)

    def _heads_new_lines(self, j: int) -> bool:
        if not (heading := HEADING.match(self.current.keys[j])):
            return False
        rest = (n for n in range(j + 1, len(self.lines)) if n not in self.dropped and is_worded(self.current.keys[n]))
        first = next(rest, None)
        if first is None or first in self.old_lines or self.current.keys[first].startswith("<!--"):
            return False
        other = HEADING.match(self.current.keys[first])
        return not other or len(other[1]) > len(heading[1])

    def _place_of(self, hunk: Hunk) -> int | None:
        if own := [j for i in hunk.added if (j := self.places.get(i)) in self.dropped and j is not None]:
            return min(own)
        keys = self.after.keys
        above = next((i for i in reversed(range(hunk.added.start)) if is_worded(keys[i])), -1)
        below = next((i for i in range(hunk.added.stop, len(keys)) if is_worded(keys[i])), len(keys))
        if above in self.places or (above, below) == (-1, len(keys)):
            return self._past(self.places.get(above, -1) + 1, keys[above + 1 : hunk.added.start], 1)
        if below in self.places:
            return self._past(self.places[below] - 1, keys[hunk.added.stop : below][::-1], -1) + 1
        return None

    def _past(self, j: int, keys: list[str], step: int) -> int:
        for key in keys:
            j += step * (0 <= j < len(self.lines) and self.current.keys[j] == key)
        return j

    def _neighbours(self, hunk: Hunk) -> tuple[int, int]:
        above = (self.places[i] for i in reversed(range(hunk.added.start)) if i in self.places)
        below = (self.places[i] for i in range(hunk.added.stop, len(self.after.keys)) if i in self.places)
        return next(above, -1), next(below, len(self.lines))

    def _surviving(self, j: int, step: int) -> int | None:
        return next(
            (n for n in range(j + step, len(self.lines) if step > 0 else -1, step) if n not in self.dropped), None
        )

    def _drop(self, j: int) -> None:
        if j not in self.dropped:
            self.dropped.add(j)
            self.left[self.current.keys[j]] -= 1

    def _as_now(self, line: str) -> str:
        if self.current.newline == self.after.newline or not line.endswith("\n"):
            return line
        return line.rstrip("\r\n") + self.current.newline
