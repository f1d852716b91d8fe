"""Everything that the evidence says about one file, and which of it can be proposed now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from detection.refinement.corrections import correction_lessons
from detection.refinement.drift import drift_lessons, path_lessons
from detection.refinement.follow_ups import follow_up_lessons
from detection.refinement.guardrails import Allowance
from detection.refinement.lessons import Lesson, LessonKind, mark
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import Edit, apply_edits
from detection.refinement.triggers import trigger_lessons
from ingest.installed import Installed


@dataclass
class Decided:
    """What the user has already made up their mind about."""

    applied: set[str] = field(default_factory=set)  # Marks of evidence, as in `Lesson.marks`.
    declined: set[str] = field(default_factory=set)
    created_at: int = 0  # When the file was accepted as a candidate, from turns that did its steps.
    rejected: set[str] = field(default_factory=set)  # Those of the declined that were a hunk of an accepted one.


@dataclass
class Assessment:
    lessons: list[Lesson]
    proposed: list[tuple[Lesson, list[Edit]]]


def assess(
    item: Installed, occasions: Sequence[Occasion], allowed: Allowance, decided: Decided, now: int
) -> Assessment:
    needed = allowed.config.refinement_corrections
    assessment = Assessment(_lessons(item, occasions, decided, needed), [])
    for lesson in assessment.lessons:
        if decided.declined.intersection(lesson.marks):
            rejected = decided.rejected.intersection(lesson.marks)
            lesson.held = "You rejected this hunk, and accepted the others." if rejected else "You dismissed this."
            lesson.options = []
        if len(lesson.evidence) < needed or lesson.held:
            continue
        if item.read_only or not item.loaded:
            lesson.held = item.read_only or "Claude Code does not load this file."
        elif cooldown := allowed.cooldown(now):
            lesson.held = f"Ready, but the {cooldown}."
        else:
            _fit(lesson, assessment, allowed)
    return assessment


def _lessons(item: Installed, occasions: Sequence[Occasion], decided: Decided, needed: int) -> list[Lesson]:
    signs: dict[str, list[Occasion]] = defaultdict(list)
    for occasion in occasions:
        signs[occasion.sign].append(occasion)

    def fresh(kind: LessonKind, found: list[Occasion]) -> list[Occasion]:
        """The first release marked a whole turn."""
        return [each for each in found if decided.applied.isdisjoint([mark(kind, each), f"{kind}:{each.turn_uuid}"])]

    bypassed = [each for each in signs[Sign.BYPASSED] if each.at > decided.created_at]
    commands = {each.before for each in signs[Sign.WORKS]}
    corrections, remarks = (fresh(LessonKind.CORRECTION, signs[sign]) for sign in (Sign.CORRECTION, Sign.REMARK))
    corrected = list(correction_lessons(item, corrections, remarks, needed))
    taught = {each.turn_uuid for lesson in corrected if len(lesson.evidence) >= needed for each in lesson.evidence}
    follow_ups = [each for each in fresh(LessonKind.FOLLOW_UP, signs[Sign.FOLLOW_UP]) if each.turn_uuid not in taught]
    lessons = [
        *drift_lessons(item, fresh(LessonKind.DRIFT, signs[Sign.DRIFT]), signs[Sign.WORKS]),
        *path_lessons(item, fresh(LessonKind.PATH, signs[Sign.GONE])),
        *corrected,
        *follow_up_lessons(item, follow_ups, signs[Sign.USE], needed),
        *trigger_lessons(item, fresh(LessonKind.TRIGGER, bypassed + signs[Sign.TYPED]), commands, needed),
    ]
    return sorted(lessons, key=lambda lesson: -len(lesson.evidence))


def _fit(lesson: Lesson, assessment: Assessment, allowed: Allowance) -> None:
    """Take its best option that stays within the limits beside the stronger lessons. None is applied by halves."""
    taken = [edit for _, edits in assessment.proposed for edit in edits]
    for option in lesson.options:
        if all(edit in taken for edit in option):
            lesson.held = "Another lesson makes the same change."
        elif any(_collide(edit, other) for edit in option for other in taken):
            lesson.held = "It changes the same place as a stronger lesson, and waits for the next refinement."
        elif not allowed.measure(apply_edits(allowed.text, taken + option)).problem:
            assessment.proposed.append((lesson, option))
            lesson.held = ""
            return
        elif problem := allowed.measure(apply_edits(allowed.text, option)).problem:
            lesson.held = f"{problem} Your own edits are not limited."
        else:
            lesson.held = "It does not fit beside the stronger lessons, and waits for the next refinement."


def _collide(one: Edit, other: Edit) -> bool:
    """Two new steps at the end of one list would both take its next number."""
    return one.overlaps(other) or (one.start == other.start and one.new[:1].isdigit() and other.new[:1].isdigit())
