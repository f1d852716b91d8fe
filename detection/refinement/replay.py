"""Checking an edit against what the agent really ran when it was corrected."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product

from detection.evidence.placeholders import tokens_of
from detection.refinement.blanks import is_among
from detection.refinement.cases import Case
from detection.refinement.deeds import step_name
from detection.refinement.mentions import mentions_in
from detection.refinement.outline import Edit, Outline, apply_edits, outline_of
from detection.refinement.readings import Reading
from ingest.steps.alternatives import do_one_job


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
        varied = [one for one in each.deed.varied if any(do_one_job(step_name(one), step) for step in old_steps)]
        answers = [one for one in each.occasion.steps if one in varied or step_name(one) in new_steps]
        for command, answer in product(commands, (one for one in answers if one not in each.deed.mended)):
            verdicts.append(all(word in unseen or is_among(word, tokens_of(answer)) for word in tokens_of(command)))
    return (any(verdicts) or not verdicts) and not _keeps_a_dropped_flag(commands, readings)


def without_those_still_wanted(outline: Outline, edits: Sequence[Edit], readings: Sequence[Reading]) -> list[Edit]:
    """A command that two answers ran again just as it was is not the one that they corrected."""
    again = [set(each.occasion.ran) & set(each.occasion.steps) for each in readings]
    wanted = {
        each.line
        for each in mentions_in(outline)
        if " " in each.text and sum(any(is_among(each.text, [one]) for one in some) for some in again) > 1
    }
    return [each for each in edits if each.start not in wanted]


def leaves_out(command: str, edits: list[Edit], case: Case) -> bool:
    """The user asks for the command in so many words, and the skill would still lack it."""
    asked = command and any(command in each.text for each in case.readings)
    return bool(asked) and command not in apply_edits(case.item.text, edits)


def loses_its_purpose(case: Case, edits: list[Edit]) -> bool:
    """All that the command wrote was restored each time, so the flag was what its sentence asks for."""
    undone = all(each.deed.restored for each in case.readings)
    shortened = (each for each in edits if set(re.findall(r"[\w-]+", each.new)) < set(re.findall(r"[\w-]+", each.old)))
    return undone and any(" with `" in each.new for each in shortened)


def _keeps_a_dropped_flag(commands: Sequence[str], readings: Sequence[Reading]) -> bool:
    """To another program it means something else."""
    switched = [each for each in readings if any(one.old and not one.after for one in each.deed.rewrites)]
    dropped = Counter(
        word
        for each in switched
        for word in {word for one in each.deed.rewrites if one.after for word in one.old}
        if not any(word in tokens_of(one) for one in each.occasion.steps)
    )
    return any(word.startswith("-") and dropped[word] > 1 for each in commands for word in tokens_of(each))
