"""What an accepted refinement is for."""

from collections.abc import Sequence

from detection.effect.aims import Aim, terms_of_each
from detection.effect.results import Concern, Trouble
from detection.refinement.hunks import Hunk
from detection.refinement.lessons import LessonKind


def refinement_aim(hunks: Sequence[Hunk], skill: str) -> Aim:
    """`hunks` are those that the user accepted. An instruction file, which every session loads, has no `skill`."""
    aim = Aim(skill=skill, on_use=bool(skill))
    for hunk in hunks:
        if hunk.kind == LessonKind.TRIGGER:
            aim.about_loading = True
            aim.requests += terms_of_each(each.before or each.text for each in hunk.evidence)
        elif hunk.kind == LessonKind.DRIFT:
            commands = sorted({each.before for each in hunk.evidence} - {*aim.failing})
            aim.failing += commands
            aim.concerns += [Concern(Trouble.FAILURE, command) for command in commands]
        elif hunk.kind != LessonKind.PATH and (said := [each.text for each in hunk.evidence if each.text]):
            aim.add_reminder(min(said, key=len), terms_of_each(said))
    return aim
