"""Corrections that want one of the skill's steps done before an earlier one."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from detection.refinement.deeds import step_name
from detection.refinement.mentions import Mention, mentions_in, steps_in
from detection.refinement.moving import moved_up
from detection.refinement.ordering import awaited_phrases, without_awaited
from detection.refinement.outline import Edit, Outline, marker_of
from detection.refinement.readings import Reading
from detection.refinement.statements import parts_of
from ingest.steps.purposes import purpose_of
from ingest.text.lexicon import FUNCTION_WORDS
from ingest.text.notions import ASKING


def reordered(outline: Outline, readings: Sequence[Reading]) -> list[Edit]:
    """The words must say which step waits. The other is named twice, or the first was twice redone after it."""
    phrases = (phrase for each in readings for phrase in awaited_phrases(each.text))
    waiting = {term for phrase in phrases for term in parts_of(_verb(phrase))}
    own = steps_in(outline)
    another = sum(any(step_name(command) not in own for command in each.deed.added) for each in readings)
    if not waiting or another > 1 or any(ASKING in each.notions for each in readings):
        return []
    wanted = [parts_of(without_awaited(each.text)) for each in readings]
    overtaken = Counter(pair for each in readings for pair in each.deed.overtaken)
    names = {each: _names(outline, each) for each in mentions_in(outline) if " " in each.text or "/" in each.text}
    found = set()
    for one, later in combinations(names, 2):
        first, second = names[one] - names[later], names[later] - names[one]
        support = max(sum(bool(second & each) for each in wanted), overtaken[one.step, later.step])
        if first & waiting and not second & waiting and support > 1:
            found.add((later.line, one.line))
    return moved_up(outline, *found.pop()) if len(found) == 1 else []


def _verb(phrase: str) -> str:
    """To report the deploy is not to deploy."""
    return next((word for word in phrase.lower().split() if word not in FUNCTION_WORDS), "")


def _names(outline: Outline, command: Mention) -> set[str]:
    """The terms by which a step is called: those of its command, and the word that opens its line."""
    line = outline.lines[command.line]
    opening = line[len(marker_of(line)) : command.start].split()[:1]
    return parts_of(" ".join([command.step, purpose_of(command.text).slug, *opening]))
