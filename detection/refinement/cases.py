"""Like corrections of one file, with what an edit needs to know of them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from detection.refinement.deeds import step_name
from detection.refinement.mentions import Scope
from detection.refinement.outline import Outline, outline_of
from detection.refinement.passages import Passage, passages_of, target_of
from detection.refinement.readings import Reading
from detection.refinement.rejections import Rejections, rejections_in
from detection.refinement.statements import gist_of
from ingest.installed import Installed


@dataclass(frozen=True)
class Case:
    item: Installed
    readings: list[Reading]
    sentence: str  # Empty if none of them reads as an instruction.
    topic: set[str]

    @property
    def outline(self) -> Outline:
        return outline_of(self.item.text)

    @property
    def orders(self) -> list[str]:
        return [order for each in self.readings for order in each.orders]

    def speaks_of(self, line: int) -> bool:
        """Two of the corrections do, by more than the skill's topic. One word in common is often chance."""
        terms = {term for each in passages_of(self.item.text) if each.line == line for term in each.terms} - self.topic
        return sum(not terms.isdisjoint(gist_of(each.text)) for each in self.readings) > 1

    @cached_property
    def target(self) -> Passage | None:
        return target_of([each.pulls for each in self.readings])

    @cached_property
    def scope(self) -> Scope:
        counts = Counter(term for each in self.readings for term in each.terms)
        ran = (command for each in self.readings for command in (*each.occasion.ran, each.occasion.before))
        then = (command for each in self.readings for command in (*each.occasion.steps, each.occasion.after))
        return Scope(
            spoken=frozenset(term for term, count in counts.items() if count > 1),
            ran=frozenset(map(step_name, ran)),
            then=frozenset(then),
        )

    @cached_property
    def rejections(self) -> Rejections:
        return rejections_in(self.sentence, self.readings, self.topic)
