"""The numbers of steps after one has gone, come or moved, and the mentions of them elsewhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from detection.refinement.document.tree import NUMBERED, Node, Part, tree_of

_ITEM_NUMBER = re.compile(r"(?m)^\d+(?=[.)] )")
_CITATION = re.compile(r"(?i)\bsteps? \d+(?:(?:,? and |, | to |[-–])\d+)*")


@dataclass
class Numbering:
    parent: Node
    old: dict[Node, str]  # Empty if its children are not counted.
    now: dict[str, str] = field(default_factory=dict)  # By the old number.

    @classmethod
    def of(cls, parent: Node) -> "Numbering":
        """A list may give every item a 1, and the first column of a table may hold data."""
        old = {each: found["number"] for each in parent.children if (found := NUMBERED.match(each.text))}
        numbers = [int(each) for each in old.values()]
        is_data = parent.part == Part.TABLE and numbers != list(range(1, len(numbers) + 1))
        return cls(parent, {} if is_data or len(set(numbers)) == 1 < len(numbers) else old)

    def applied(self, texts: Sequence[str], order: Sequence[Node | None]) -> list[str]:
        """`order` says which of the old children each text is."""
        return [self._next(text, order[at]) for at, text in enumerate(texts)] if self.old and order else list(texts)

    def _next(self, text: str, node: Node | None) -> str:
        if not (found := NUMBERED.match(text)):
            return text
        number = str(int(next(iter(self.old.values()))) + len(self.now))
        self.now[self.old.get(node or self.parent, "new")] = number
        wider = len(number) - len(found["number"]) if self.parent.part == Part.LIST else 0
        rest = re.sub(r"\n(?= +\S)", "\n" + " " * wider, text[found.end("number") :])
        return text[: found.start("number")] + number + rest

    def followed(self, changed: str, rest: str) -> str:
        """The whole text. Empty if it mentions a step that is gone."""
        if not self.now:
            return changed + rest
        text = changed + (self._counted_on(rest) if self.parent.part == Part.LIST else rest)
        own = range(self.parent.start, len(changed))
        for found in reversed(list(_CITATION.finditer(text))):
            if self._is_a_label(found) or _is_of_another_count(found, own):
                continue
            if set(re.findall(r"\d+", found[0])) & set(self.old.values()) - self.now.keys():
                return ""
            cited = re.sub(r"\d+", lambda number: self.now.get(number[0], number[0]), found[0])
            text = text[: found.start()] + cited + text[found.end() :]
        return text

    def _counted_on(self, text: str) -> str:
        """Lists further down may go on with the same numbering."""
        last = int([*self.old.values()][-1])
        shift = max(map(int, self.now.values())) - last
        found = enumerate(_ITEM_NUMBER.findall(text), last + 1)
        further = {old: str(number + shift) for number, old in takewhile(lambda pair: str(pair[0]) == pair[1], found)}
        self.now |= further
        return _ITEM_NUMBER.sub(lambda old: further[old[0]], text, count=len(further)) if further else text

    def _is_a_label(self, found: re.Match[str]) -> bool:
        """As "Step 2. Build" is, and "Step 2 is slow" below a list is not."""
        before, after = found.string[: found.start()], found.string[found.end() :]
        return not (re.fullmatch(r"\w ", before[-2:]) or (self.parent.part == Part.LIST and re.match(" [a-z]", after)))


def _is_of_another_count(citation: re.Match[str], own: range) -> bool:
    """It stands in code, or in another section that counts that many steps of its own."""
    holders = [each for each in tree_of(citation.string).walk() if each.holds(citation.start())]
    others = (each for each in holders if each.end <= own.start or each.start >= own.stop)
    lists = (each for section in others for each in section.children if re.match(r"1[.)] ", each.text))
    highest = max(map(int, re.findall(r"\d+", citation[0])))
    return any(each.part == Part.CODE for each in holders) or any(len(each.children) >= highest for each in lists)
