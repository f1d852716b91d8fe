"""Corrections of one lesson that contradict each other."""

from dataclasses import replace

from detection.refinement.document.commands import step_name
from detection.refinement.readings import Reading
from detection.refinement.statements import LENGTH, Statement, contradicts, read
from detection.refinement.swaps import seen_swap
from ingest.text.notions import wants_sooner


def sides_of(group: list[Reading]) -> tuple[list[Reading], list[Reading]]:
    """The larger side first; the other is empty if they all agree."""

    def opponents(one: Reading) -> list[Reading]:
        apart = (each for each in group if not one.occasion.lesson or each.occasion.lesson != one.occasion.lesson)
        return [each for each in apart if each is not one and opposed(one, each)]

    against = max(map(opponents, group), key=len)
    if not against:
        return group, []
    other = opponents(against[0])
    return [each for each in group if each not in other], other


def opposed(one: Reading, other: Reading) -> bool:
    """To ban something until another thing is done, or to ban a part of it, is not to oppose whoever asks for it."""
    stances = _stance(one), _stance(other)
    if one.new_words & other.new_words or not contradicts(*stances):
        return False
    if all(each.swap for each in stances):
        return True
    if one.then and list(map(step_name, one.then[:2])) == list(map(step_name, other.then[:2])):
        return False  # The same thing was done about both.
    return any(_forbids(a, b) for a, b in ((one, other), (other, one)) if not wants_sooner(a.text))


def _forbids(one: Reading, other: Reading) -> bool:
    said = read(". ".join(one.orders))
    banned = (said.rejected - said.wanted) | (one.said.rejected & {LENGTH})
    asked = read(". ".join(other.orders)).wanted | (other.said.wanted & {LENGTH})
    return bool(banned) and banned <= asked and not banned & other.said.rejected


def _stance(reading: Reading) -> Statement:
    """A swap that was only seen says as much as one that was said, in any language."""
    seen = seen_swap(reading.occasion.before, reading.occasion.after)
    return replace(reading.said, swap=reading.said.swap or seen)
