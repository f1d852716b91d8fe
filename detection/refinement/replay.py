"""Whether a changed command is one that the agent really ran when it was corrected."""

from collections.abc import Sequence
from itertools import product

from detection.evidence.placeholders import tokens_of
from detection.refinement.blanks import is_among
from detection.refinement.deeds import step_name
from detection.refinement.mentions import mentions_in
from detection.refinement.outline import Edit, Outline, apply_edits, outline_of
from detection.refinement.readings import Reading


def is_borne_out(outline: Outline, edits: Sequence[Edit], readings: Sequence[Reading]) -> bool:
    """One of the new commands must agree with one whole answer, and none may merely repeat another step.

    Putting together the differences of several answers, or taking only some of one's, makes a command that never ran.
    """
    old = {each.text for each in mentions_in(outline)}
    after = outline_of(apply_edits("".join(outline.lines), edits))
    lines = {index for edit in edits for index in range(edit.start, edit.end)}
    kept = {each.text for each in mentions_in(outline) if each.line in lines}
    changed = [each.text for each in mentions_in(after) if each.line in lines and each.text not in kept]
    commands = [each for each in changed if " " in each]
    if any(each in old for each in commands):
        return False
    old_steps, new_steps = set(map(step_name, kept)), set(map(step_name, commands))
    verdicts = []
    for each in readings:
        ran = [word for one in each.occasion.ran if step_name(one) in old_steps for word in tokens_of(one)]
        unseen = {word for one in kept for word in tokens_of(one) if ran and not is_among(word, ran)}
        answers = [one for one in each.occasion.steps if one in each.deed.varied or step_name(one) in new_steps]
        for command, answer in product(commands, (one for one in answers if one not in each.deed.mended)):
            verdicts.append(all(word in unseen or is_among(word, tokens_of(answer)) for word in tokens_of(command)))
    return any(verdicts) or not verdicts
