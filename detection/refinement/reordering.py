"""Corrections that want one of the skill's steps done before an earlier one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from detection.refinement.deeds import step_name
from detection.refinement.mentions import Mention, mentions_in, steps_in
from detection.refinement.moving import moved_down, moved_up
from detection.refinement.ordering import awaited_phrases, without_awaited
from detection.refinement.outline import Edit, Outline, marker_of
from detection.refinement.readings import Reading
from detection.refinement.statements import parts_of
from ingest.steps.purposes import purpose_of
from ingest.text.lexicon import FUNCTION_WORDS
from ingest.text.notions import ASKING, wants_sooner

_DONE_LATE = re.compile(r"(?i)\byou [^,.;]* (?:afterwards|too late|too early)\b|\b(?:wrong|other) (?:order|way round)")
_LAST = re.compile(r"(?i)\b(?:only then|(?:comes|goes) last|at the (?:very )?end)\b")


def reordered(outline: Outline, readings: Sequence[Reading]) -> list[Edit]:
    waiting = {each: parts_of(" ".join(map(verb_of, awaited_phrases(each.text)))) for each in readings}
    if not any(waiting.values()) or needs_more_than_a_move(outline, readings):
        return []
    names = {each: _names(outline, each) for each in mentions_in(outline) if " " in each.text or "/" in each.text}
    awaited = {each for each in names if any(names[each] & terms for terms in waiting.values())}
    found = {
        (later.line, one.line)
        for one, later in combinations(names, 2)
        if one in awaited and _waits_for((one.step, later.step), names[one], names[later], waiting)
    }
    sooner, waits = ({pair[side] for pair in found} for side in (0, 1))
    if len(waits) == 1 and (len(sooner) > 1 or any(_LAST.search(each.text) for each in readings)):
        return moved_down(outline, min(waits), max(sooner))
    return moved_up(outline, min(sooner), min(waits)) if len(sooner) == 1 else []


def needs_more_than_a_move(outline: Outline, readings: Sequence[Reading]) -> bool:
    """The user wants to be asked, or what had to come first was a command that the skill lacks."""
    own = steps_in(outline)
    another = sum(any(step_name(command) not in own for command in each.deed.added) for each in readings)
    return another > 1 or any(ASKING in each.notions for each in readings)


def is_about_order(readings: Sequence[Reading]) -> bool:
    """Then a sentence beside the steps would contradict them."""
    counts = Counter(pair for each in readings for pair in each.deed.overtaken)
    timed = any(wants_sooner(each.text) and ASKING not in each.notions for each in readings)
    late = any(_DONE_LATE.search(each.text) for each in readings)
    return timed and (late or max(counts.values(), default=0) > 1)


def _waits_for(steps: tuple[str, str], one: set[str], later: set[str], waiting: dict[Reading, set[str]]) -> bool:
    """The words must say that the one waits. Then they name the later one too, or the agent's answers show it."""
    one, later = one - later, later - one
    told = [each for each, terms in waiting.items() if one & terms]
    if told and sum(_ran_reversed(each, *steps) for each in waiting) > 1:
        return True
    named = [each for each in waiting if later & parts_of(without_awaited(each.text))]
    shown = sum(steps in each.deed.overtaken for each in waiting) > 1 or (named[1:] and set(named) & set(told))
    return bool(told and shown) and not any(later & terms for terms in waiting.values())


def _ran_reversed(reading: Reading, one: str, later: str) -> bool:
    """The one may also have been run first, to take it back."""
    steps = list(map(step_name, reading.occasion.steps))
    return later in steps and one in steps[steps.index(later) :]


def verb_of(phrase: str) -> str:
    """To report the deploy is not to deploy."""
    return next((word for word in phrase.lower().split() if word not in FUNCTION_WORDS), "")


def _names(outline: Outline, command: Mention) -> set[str]:
    """The terms by which a step is called: those of its command, and the word that opens its line."""
    line = outline.lines[command.line]
    opening = line[len(marker_of(line)) : command.start].split()[:1]
    return parts_of(" ".join([command.step, purpose_of(command.text).slug, *opening]))
