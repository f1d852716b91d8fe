"""Two steps, usually neighbours, that the corrections show to be the wrong way round, in whatever words."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise, takewhile
from typing import NamedTuple

from detection.refinement.cases import Case
from detection.refinement.deeds import step_name
from detection.refinement.moving import moved_down
from detection.refinement.ordering import awaited_phrases
from detection.refinement.outline import Edit
from detection.refinement.passages import passages_of
from detection.refinement.readings import Reading, wants_both
from detection.refinement.reordering import needs_more_than_a_move, verb_of
from detection.refinement.statements import gist_of

_BACKWARDS = re.compile(r"(?i)\b(?:backwards(?!.compat)|other way|swap th|wrong (?:order|way round)|too early)")
_TIMED = re.compile(rf"{_BACKWARDS.pattern}|\b(?:before|first|then|last|after)\b")
_ONCE_MORE = re.compile(r"(?i)\b(?:again|once more|re-?run\b[^,.;]*|a second time) ?after\b")
_PART = r"(?P<{}>[^,.;!?]+?)"
_SOONER, _WAITING, _END = _PART.format("sooner"), _PART.format("waiting"), r"(?=[,.;!?]|$)"
_SEQUENCES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_SOONER}(?: first)?,? (?:before|then) {_WAITING}{_END}",
        rf"{_WAITING} (?:comes?|goes|go) after {_SOONER}{_END}",
        rf"{_SOONER}(?<! again) first{_END}",
        rf"{_WAITING} (?:last|second){_END}",
    )
]
_CONCERNED = 2  # Two corrections that speak of both steps reach this, and so does one that is borne out.


class _Step(NamedTuple):
    line: int
    names: set[str]
    terms: frozenset[str]  # That at most one other step has.

    def place_in(self, commands: Sequence[str]) -> int:
        """Where among the commands it was run, or -1."""
        return next((at for at, each in enumerate(commands) if step_name(each) in self.names), -1)


def swapped(case: Case) -> list[Edit]:
    readings = case.readings
    repeats = wants_both(readings) or any(_ONCE_MORE.search(each.text) for each in readings)
    if repeats or needs_more_than_a_move(case.outline, readings):
        return []
    steps = _steps(case)
    for candidates, vaguely in ((pairwise(steps), True), (combinations(steps, 2), False)):
        pairs = [pair for pair in candidates if _is_reversed(*pair, readings, vaguely=vaguely)]
        scores = [sum(_concern(each, *pair) for each in readings) for pair in pairs]
        if max(scores, default=0) >= _CONCERNED:
            break
    best, *others = sorted(scores, reverse=True) or [0]
    if best < _CONCERNED or best < 1.25 * max(others, default=0):
        return []
    one, later = pairs[scores.index(best)]
    further = takewhile(lambda each: _is_reversed(one, each, readings, vaguely=False), steps[steps.index(later) + 1 :])
    earlier = steps[: steps.index(one)][-1:]
    if any(_is_reversed(each, later, readings, vaguely=False) for each in earlier):
        return []  # The later one has further to go up.
    waiting = gist_of(" ".join(verb_of(phrase) for each in readings for phrase in awaited_phrases(each.text)))
    last = [later, *takewhile(lambda each: each.names, further)][-1]
    return moved_down(case.outline, one.line, last.line, waiting)


def _steps(case: Case) -> list[_Step]:
    """The commands that were run, each where the skill first gives it, and the numbered steps that have none."""
    run = case.scope.ran | set(map(step_name, case.scope.then))
    passages = {each.commands: each for each in reversed(passages_of(case.item.text)) if not each.forbids}
    found = [each for each in passages.values() if run.intersection(map(step_name, each.commands))]
    numbered = (
        each
        for each in passages_of(case.item.text)
        if re.match(rf"\d+[.)] {re.escape(each.text)}", case.outline.lines[each.line])
    )
    taken = {each.line for each in found}
    found = sorted([*found, *(each for each in numbered if not each.commands and each.line not in taken)])
    counts = Counter(term for each in found for term in each.terms)
    rare = {term for term, count in counts.items() if count <= 2}
    return [_Step(each.line, set(map(step_name, each.commands)), each.terms & rare) for each in found]


def _is_reversed(one: _Step, later: _Step, readings: Sequence[Reading], *, vaguely: bool = True) -> bool:
    """The agent took them as the skill has them, and then the words or its answer have them otherwise.

    With `vaguely`, "backwards" or "this one last" will do, though neither says which other step is meant.
    """
    if any(_wants_as_it_is(each, one, later) for each in readings):
        return False
    timed = any(_TIMED.search(each.text) for each in readings)
    if timed and any(0 <= later.place_in(each.occasion.steps) < one.place_in(each.occasion.steps) for each in readings):
        return True
    named = any(gist_of(each.text) & later.terms - one.terms for each in readings)
    terms = (one.terms - later.terms, later.terms - one.terms)
    return named and any(_says_so(each.text, *terms, vaguely=vaguely) for each in readings)


def _says_so(text: str, one: frozenset[str], later: frozenset[str], *, vaguely: bool) -> bool:
    for found in (each.groupdict() for pattern in _SEQUENCES for each in pattern.finditer(text)):
        sooner, waiting = gist_of(found.get("sooner", "")), gist_of(verb_of(found.get("waiting", "")))
        goes_first = "sooner" not in found or (sooner & later and not sooner & one)
        if goes_first and ("waiting" not in found or waiting & one) and (vaguely or len(found) > 1):
            return True
    return vaguely and bool(_BACKWARDS.search(text))


def _concern(reading: Reading, one: _Step, later: _Step) -> float:
    """How much it is about the two: by naming them, or by what was run in answer."""
    first, second = (bool(gist_of(reading.text) & a.terms - b.terms) for a, b in ((one, later), (later, one)))
    both = bool(gist_of(reading.text) & one.terms & later.terms)
    then = [each.place_in(reading.occasion.steps) for each in (one, later)]
    redone = 1.5 * (0 <= then[1] < then[0]) + 0.5 * (
        then[1] < 0 <= then[0] and later.place_in(reading.occasion.ran) >= 0
    )
    return (first and second) + (first + second + 2 * both) / 4 + redone


def _wants_as_it_is(reading: Reading, one: _Step, later: _Step) -> bool:
    """The agent had not followed the skill, or an order makes the later step wait."""
    waiting = gist_of(" ".join(verb_of(phrase) for order in reading.orders for phrase in awaited_phrases(order)))
    told = waiting & (later.terms - one.terms) and not waiting & (one.terms - later.terms)
    return bool(told) or 0 <= later.place_in(reading.occasion.ran) < one.place_in(reading.occasion.ran)
