"""Corrections that want to be asked before one of the skill's steps."""

import re
from collections.abc import Sequence
from itertools import takewhile

from detection.refinement.cases import Case
from detection.refinement.insertion import insert_step
from detection.refinement.instructions import as_sentence, is_general_order, requests_in
from detection.refinement.ordering import awaited_phrases
from detection.refinement.outline import Edit, Outline, apply_edits, edit_between, marker_of, outline_of
from detection.refinement.passages import Passage, passages_of
from detection.refinement.readings import Reading
from detection.refinement.statements import gist_of
from detection.safety import code_span
from ingest.steps.programs import is_look
from ingest.text.notions import ASKING, notions_in

_AT_ONCE = re.compile(r"(?i),? (?:straight away|right away|at once|immediately|without (?:asking|waiting|confirm\w+))")
_WHICH = re.compile(r"(?i)^ask (?:me )?(?:which|where|who|whether|how (?:many|much))\b")
_ONLY_SOME = re.compile(r"(?i)\b(?:(?:over|above|(?:more|bigger|larger) than) \W?\d|major|unless|except)")
_SEEING = re.compile(r"(?i)\b(?:show|see|read|review|tell me|sign off)\b")
_HARMLESS = re.compile(r"[ :](?:status|list|show|plan|diff|get|describe|logs?|check|lint|fmt|validate|compare|ps)\b")
_LEAD_IN = 3  # Lines above a command in which its "straight away" can stand.
_SHORT_COMMAND = 40


def wants_asking(readings: Sequence[Reading], sentence: str) -> bool:
    """Unless a command was mostly run for it: "show me the plan" is then a step like any other."""
    answers = sum(bool(each.deed.added) for each in readings)
    asks = ASKING in notions_in(sentence) or sum(ASKING in each.notions for each in readings) * 2 > len(readings)
    return asks and answers * 2 <= len(readings)


def with_a_question(case: Case) -> tuple[str, list[list[Edit]]] | None:
    """The sentence, and the options that put it before the step and take out the skill's "straight away"."""
    acting = [(each, command) for each in passages_of(case.item.text) for command in each.commands]
    scores = {each: _blame(*each, case.readings) for each in acting if not _HARMLESS.search(_name(each[1]))}
    step, command = max(scores, key=scores.__getitem__, default=(None, ""))
    if step is None or scores[step, command] < 1:
        return None
    sentence = _question(case.readings, command)
    shorter = ["Ask me first."] * sentence.endswith("`.")
    return sentence, [[_put_before(step, each, case)] for each in (sentence, *shorter)]


def _put_before(step: Passage, sentence: str, case: Case) -> Edit:
    outline = _unhurried(case.outline, step.line)
    text, old = _AT_ONCE.sub("", step.text), outline.lines[step.line]
    if step.line in outline.code or marker_of(old) or old.lstrip().startswith((text, "|")):
        edit = insert_step(outline, step.line, sentence)
    else:
        edit = outline.replace(step.line, old.replace(text, f"{sentence} {text}", 1))
    return edit_between(case.item.text, apply_edits("".join(outline.lines), [edit]))


def _blame(step: Passage, command: str, readings: Sequence[Reading]) -> float:
    """Most of all it is what the words say has to wait. It also counts that the agent ended on it."""
    score, fixed = 0.0, {*_name(command).split(), *re.findall(r"(?<= )-[\w-]+(?!\S)", command)}
    for each in readings:
        acting = [one for one in each.occasion.ran if not (is_look(one.split()[0]) or _HARMLESS.search(_name(one)))]
        awaited = gist_of(" ".join(awaited_phrases(each.text)))
        score += (
            2 * bool(awaited & gist_of(command.partition(" ")[2] or command))
            + len(awaited & step.terms)
            + min(1, each.pulls.get(step, 0)) / 2
        )
        score += 0.75 * any(fixed <= set(one.split()) for one in acting[-1:])
    return score


def _name(command: str) -> str:
    """Its words up to the first value, without flags."""
    words = (word for word in command.split() if not re.fullmatch(r"-[\w-]+=.*", word))
    return " ".join(takewhile(lambda word: re.fullmatch(r"[\w./:][\w./:-]*", word), words))


def _unhurried(outline: Outline, line: int) -> Outline:
    near = range(max(outline.body_start, line - _LEAD_IN), line + 1) if line in outline.code else [line]
    edits = [outline.replace(index, _AT_ONCE.sub("", outline.lines[index])) for index in near]
    return outline_of(apply_edits("".join(outline.lines), edits))


def _question(readings: Sequence[Reading], command: str) -> str:
    """The user's own words where they say what to ask, or when. A plain yes or no is worded alike for any step."""
    orders = [order for each in readings for order in each.orders if ASKING in notions_in(order)]
    orders = list(filter(is_general_order, orders))
    before = f"before you run {code_span(command if len(command) <= _SHORT_COMMAND else _name(command))}"
    if which := next(filter(_WHICH.search, orders), ""):
        return as_sentence(f"{re.sub(r'(?i),? (?:first|before .*)$', '', which)} {before}")
    said = (sentence for each in readings for sentence in requests_in(each.text) if ASKING in notions_in(sentence))
    if narrower := next(filter(_ONLY_SOME.search, said), ""):
        return as_sentence(narrower)
    asking = "Show me what will change" if any(_SEEING.search(each.text) for each in readings) else "Ask me"
    return f"{asking}, and wait for my approval {before}."
