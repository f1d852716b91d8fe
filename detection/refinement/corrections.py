"""Corrections of the same kind, and the lesson in them."""

from collections.abc import Iterator, Sequence

from detection.refinement.amendments.choosing import amend
from detection.refinement.conflicts import sides_of
from detection.refinement.lessons import Lesson, LessonKind
from detection.refinement.likeness import groups_of
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import says_already
from detection.refinement.phrasing import Phrasing, best_phrasing
from detection.refinement.readings import Reading, readings_of
from detection.refinement.wording import quoted
from ingest.installed import Installed

__all__ = ["correction_lessons", "says_already"]

_LATEST = 8  # Corrections that are weighed.


def correction_lessons(
    item: Installed, corrections: Sequence[Occasion], remarks: Sequence[Occasion], needed: int
) -> Iterator[Lesson]:
    readings = filter(_may_correct, readings_of([*corrections, *remarks], item.text))
    for group in filter(_is_objection, groups_of(list(readings))):
        one, other = sides_of(group)
        one.sort(key=lambda each: each.occasion.at)
        evidence, latest = [each.occasion for each in one], one[-max(_LATEST, needed) :]
        phrasing = best_phrasing(latest) if len(one) > 1 else Phrasing()
        lesson = Lesson(LessonKind.CORRECTION, phrasing.text or quoted(evidence[0].text), evidence)
        if other:
            lesson.against = [each.occasion for each in other]
            lesson.held = "These corrections contradict each other. Detach the ones that no longer hold."
        elif len(one) >= needed:
            amend(lesson, latest, phrasing, item, needed)
        yield lesson


def _may_correct(reading: Reading) -> bool:
    """The classifier misses some corrections, so a remark may be one."""
    telling = reading.terms or (reading.objects and reading.fresh)
    return reading.occasion.sign == Sign.CORRECTION or bool(telling and not reading.assents)


def _is_objection(group: list[Reading]) -> bool:
    """Plain requests are follow-ups, and questions teach nothing. One that objects will do if the work was redone."""
    objections = sum(each.objects for each in group)
    if objections > 1 or any(each.occasion.sign == Sign.CORRECTION for each in group):
        return True
    if not group[1:] or sum("?" in each.text for each in group) * 2 > len(group):
        return False
    redone = sum(bool(each.varied and each.occasion.direct) for each in group) > 1
    requests = all(each.orders and each.then for each in group)
    return (bool(objections) or redone) and not (requests and not (redone and objections))
