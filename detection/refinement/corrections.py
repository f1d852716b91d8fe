"""Corrections of the same kind, and the lesson in them."""

from collections.abc import Iterator, Sequence

from detection.refinement import wording
from detection.refinement.amending import amend
from detection.refinement.cases import Case
from detection.refinement.lessons import Lesson, LessonKind
from detection.refinement.likeness import groups_of, is_sure, sides_of
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.overruling import says_already
from detection.refinement.readings import Reading, readings_of, shared_answer
from detection.refinement.statements import terms_of
from ingest.installed import Installed

__all__ = ["correction_lessons", "says_already"]


def correction_lessons(
    item: Installed, corrections: Sequence[Occasion], remarks: Sequence[Occasion], needed: int
) -> Iterator[Lesson]:
    topic = terms_of(item.name) | {"messag"}
    for group in groups_of(readings_of([*corrections, *remarks], item.text), topic):
        if not _is_objection(group):
            continue
        one, other = sides_of(group)
        evidence = sorted((each.occasion for each in one), key=lambda each: each.at)
        sentence = wording.own_sentence(one) if len(one) > 1 else ""
        lesson = Lesson(LessonKind.CORRECTION, sentence or wording.quoted(evidence[0].text), evidence)
        if other:
            lesson.against = [each.occasion for each in other]
            lesson.held = "These corrections contradict each other. Detach the ones that no longer hold."
        elif len(one) >= needed and not is_sure(one, topic):
            lesson.held = "They share little. If they are one lesson, tick them and join them."
        elif len(one) >= needed:
            amend(lesson, Case(item, one, sentence, topic))
        yield lesson


def _is_objection(group: list[Reading]) -> bool:
    """The classifier misses some corrections, so two remarks that object will do.

    One will do if the agent's answers bear it out, unless they are questions, or plain requests and so follow-ups.
    """
    objections = sum(each.objects for each in group)
    if objections > 1 or any(each.occasion.sign == Sign.CORRECTION for each in group):
        return True
    if not objections or not group[1:] or sum("?" in each.text for each in group) * 2 > len(group):
        return False
    if all(each.objects or (each.orders and not each.occasion.steps and each.occasion.direct) for each in group):
        return True  # An order that takes no command and no file is about what the agent had said.
    answered = shared_answer(group) and not all(each.orders for each in group)
    return bool(answered) or sum(each.redoes for each in group) > 1
