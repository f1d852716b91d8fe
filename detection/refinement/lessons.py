"""What several like occasions teach about one file."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from detection.observations import checksum
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import Edit
from detection.safety import make_safe
from ingest.installed import Installed, ItemKind

T = TypeVar("T")


class LessonKind(StrEnum):
    CORRECTION = "correction"
    DRIFT = "drift"
    PATH = "path"
    FOLLOW_UP = "follow-up"
    TRIGGER = "trigger"


NOUNS = {
    LessonKind.CORRECTION: "corrections",
    LessonKind.DRIFT: "failures",
    LessonKind.PATH: "turns",
    LessonKind.FOLLOW_UP: "follow-ups",
    LessonKind.TRIGGER: "missed triggers",
}


@dataclass
class Lesson:
    kind: LessonKind
    title: str
    evidence: list[Occasion]
    options: list[list[Edit]] = field(default_factory=list)  # Ways to apply it, the best first and then smaller ones.
    against: list[Occasion] = field(default_factory=list)  # Corrections that say the opposite.
    held: str = ""  # Why it is not proposed, other than for lack of evidence.

    @property
    def noun(self) -> str:
        return NOUNS[self.kind]

    @property
    def counts(self) -> Counter[str]:
        """A remark that says what a correction says is evidence, but is not counted as a correction elsewhere."""
        return Counter("like remarks" if each.sign == Sign.REMARK else self.noun for each in self.evidence)

    @property
    def marks(self) -> list[str]:
        """By which it is known again: any of its evidence, or the same conclusion from other evidence."""
        return [*(mark(self.kind, each) for each in self.evidence), checksum(self.title.lower())]


def counted(counts: Counter[str]) -> str:
    nouns = sorted(counts, key=lambda noun: noun not in NOUNS.values())
    return " and ".join(f"{counts[noun]} {noun.removesuffix('s') if counts[noun] == 1 else noun}" for noun in nouns)


def mark(kind: LessonKind, occasion: Occasion) -> str:
    """One turn can show that two commands fail, or that two paths are gone."""
    subject = f":{checksum(occasion.before)[:8]}" if kind in (LessonKind.DRIFT, LessonKind.PATH) else ""
    return f"{kind}:{occasion.turn_uuid or occasion.at}{subject}"


def gather(occasions: Sequence[T], follows: Callable[[T, T], bool]) -> list[list[T]]:
    """Groups around a leader, which comes first. Chains of resemblance would join things that share nothing."""
    numbers = range(len(occasions))
    followers = [{at for at in numbers if at != each and follows(occasions[at], occasions[each])} for each in numbers]
    left, groups = set(numbers), []
    while left:
        leader = max(left, key=lambda each: (len(followers[each] & left), -each))
        members = [leader, *sorted(followers[leader] & left)]
        groups.append([occasions[each] for each in members])
        left.difference_update(members)
    return groups


def safe_text(lesson: Lesson, text: str, item: Installed) -> str:
    """Mined text that may stand in this file. If it is dangerous, the lesson is held back and the text is empty."""
    safe = make_safe(text, rule=item.kind in (ItemKind.AGENT, ItemKind.RULE))
    if safe.withheld:
        lesson.held = f"Withheld, because the command in it {safe.withheld[0][1]}."
    return "" if safe.withheld else safe.text.strip()
