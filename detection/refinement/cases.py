"""Like corrections of one file, with what an edit needs to know of them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from detection.refinement.deeds import step_name
from detection.refinement.mentions import Scope
from detection.refinement.outline import Outline, outline_of
from detection.refinement.passages import Passage, target_of
from detection.refinement.readings import Reading
from detection.refinement.rejections import Rejections, rejections_in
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
