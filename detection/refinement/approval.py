"""Corrections that want to be asked before one of the skill's steps."""

import re
from collections.abc import Sequence
from itertools import takewhile

from detection.refinement.cases import Case
from detection.refinement.deeds import step_name
from detection.refinement.insertion import insert_step
from detection.refinement.instructions import as_sentence, is_general_order, requests_in
from detection.refinement.lessons import Lesson, safe_text
from detection.refinement.ordering import awaited_phrases
from detection.refinement.outline import Edit, Outline, apply_edits, edit_between, marker_of, outline_of
from detection.refinement.passages import Passage, is_ban, passages_of
from detection.refinement.readings import Reading
from detection.refinement.statements import gist_of, parts_of
from detection.safety import code_span, effects
from ingest.steps.programs import is_look
from ingest.text.notions import ASKING, notions_in
from ingest.text.sentences import clauses, is_order, sentences

_AT_ONCE = re.compile(r"(?i),? (?:straight away|right away|immediately)(?=:| with `|\.?$)")
_ASKS = re.compile(
    r"(?i)\b(?:ask (?:me|the user|first|before)|wait for (?:my|the user's) |(?:never|not) .* without asking)"
)
_UNASKED = re.compile(r"(?i)\b(?:you|to) (\w+)(?: [\w ]+)? (?:without|to$)")
_BLAMED = 1
_AT_STAKE = 2  # For a command that ran each time and cannot be taken back.
_WHICH = re.compile(r"(?i)^ask (?:me )?(?:which|where|who|whether|how (?:many|much))\b")
_ONLY_SOME = re.compile(r"(?i)\b(?:(?:over|above|(?:more|bigger|larger) than) \W?\d|major|unless(?! I\b)|except)")
_SEEING = re.compile(r"(?i)\b(?:show|see|read|review|tell me|sign off)\b")
_HARMLESS = re.compile(r"[ :](?:status|list|show|plan|diff|get|describe|logs?|check|lint|fmt|validate|compare|ps)\b")
_LEAD_IN = 3  # Lines above a command in which its "straight away" can stand.
_SHORT_COMMAND = 40


def wants_asking(readings: Sequence[Reading], sentence: str) -> bool:
    """Unless a command was mostly run for it: "show me the plan" is then a step like any other."""
    answers = sum(bool(each.deed.added) for each in readings)
    asks = ASKING in notions_in(sentence) or sum(ASKING in each.notions for each in readings) * 2 > len(readings)
    return asks and answers * 2 <= len(readings)


def awaited_step(case: Case) -> tuple[Passage, str] | None:
    """The passage that has to wait, and its command if it has one."""
    passages = (each for each in passages_of(case.item.text) if not each.forbids)
    steps = [(each, command) for each in passages for command in each.commands or [""] * is_order(each.text)]
    if ran := {command for _, command in steps if command and _mostly_ran(command, case.readings)}:
        steps = [(passage, command) for passage, command in steps if not command or command in ran]
    scores = {each: _blame(*each, case.readings) for each in steps if not _HARMLESS.search(_name(each[1]))}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= _BLAMED else None


def _mostly_ran(command: str, readings: Sequence[Reading]) -> bool:
    return sum(step_name(command) in map(step_name, each.occasion.ran) for each in readings) * 2 > len(readings)


def put_a_question(lesson: Lesson, case: Case, step: Passage, command: str) -> None:
    lesson.title, passages = _question(case.readings, command), passages_of(case.item.text)
    near = passages[max(0, passages.index(step) - 1) : passages.index(step) + 2]
    if asking := next((each for each in near if _ASKS.search(each.text)), None):
        lesson.held = f"Line {asking.line + 1} already says so. If it keeps being missed, word it more strongly."
        return
    shorter = ["Ask me first."] * lesson.title.endswith("`.")
    safe = (safe_text(lesson, each, case.item) for each in (lesson.title, *shorter))
    lesson.options = [[_put_before(step, each, case)] for each in safe if each]


def _put_before(step: Passage, sentence: str, case: Case) -> Edit:
    outline, text = _unhurried(case.outline, step)
    line, old = step.line, outline.lines[step.line]
    if line in outline.code or marker_of(old) or old.lstrip().startswith("|"):
        edit = insert_step(outline, line, sentence)
    elif step.whole and not old.lstrip().startswith(text):
        edit = outline.replace(line, old.replace(text, f"{sentence} {text}", 1))
    else:
        while line > outline.body_start and _runs_on(outline.lines[line - 1]) and not marker_of(outline.lines[line]):
            line -= 1
        edit = insert_step(outline, line, sentence)
    return edit_between(case.item.text, apply_edits("".join(outline.lines), [edit]))


def _runs_on(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("#", "```")) and not line.rstrip().endswith(":")


def _blame(step: Passage, command: str, readings: Sequence[Reading]) -> float:
    """The words decide. That the agent ended on it, or ran it otherwise, tells only where they name nothing."""
    score, fixed = 0.0, {*_name(command).split(), *re.findall(r"(?<= )-[\w-]+(?!\S)", command)}
    verb = step.text.partition(" ")[0] * (command not in step.commands[1:])
    doing = gist_of(f"{command.partition(' ')[2] or command} {verb}")
    for each in readings:
        acting = [one for one in each.occasion.ran if not (is_look(one.split()[0]) or _HARMLESS.search(_name(one)))]
        awaited = gist_of(" ".join([*awaited_phrases(each.text), *_UNASKED.findall(each.text)]))
        score += 3 * bool(awaited & doing) + len(awaited & step.terms) / 2 + min(1, each.pulls.get(step, 0)) / 2
        score += 0.5 * bool(command) * any(fixed <= set(one.split()) for one in acting[-1:])
        score += bool(command) * any(fixed <= set(one.split()) for one in each.deed.varied)
    always = all(any(fixed <= set(one.split()) for one in each.occasion.ran) for each in readings)
    return score + _AT_STAKE * bool(always and effects(command))


def _name(command: str) -> str:
    """Its words up to the first value, without flags."""
    words = (word for word in command.split() if not re.fullmatch(r"-[\w-]+=.*", word))
    return " ".join(takewhile(lambda word: re.fullmatch(r"[\w./:][\w./:-]*", word), words))


def _unhurried(outline: Outline, step: Passage) -> tuple[Outline, str]:
    """Without the "straight away" of the step or of the words that lead up to it, and the step's text then."""
    if step.line not in outline.code and not outline.lines[step.line].lstrip().startswith("`"):
        own = next((each for each in clauses(step.text) if "`" in each), step.text)
        text = step.text.replace(own, _AT_ONCE.sub("", own, 1), 1)
        edit = outline.replace(step.line, outline.lines[step.line].replace(step.text, text, 1))
        return outline_of(apply_edits("".join(outline.lines), [edit])), text
    near = range(max(outline.body_start, step.line - _LEAD_IN), step.line)
    lead_ins = [at for at in near if outline.lines[at].rstrip().endswith(":") and not is_ban(outline.lines[at])]
    edits = [outline.replace(at, _AT_ONCE.sub("", outline.lines[at], 1)) for at in lead_ins]
    return outline_of(apply_edits("".join(outline.lines), edits)), step.text


def _question(readings: Sequence[Reading], command: str) -> str:
    """The user's own words where they say what to ask, or when. A plain yes or no is worded alike for any step."""
    orders = [order for each in readings for order in each.orders if ASKING in notions_in(order)]
    orders = list(filter(is_general_order, orders))
    flags = [
        flag
        for flag in re.findall(r"(?<= )--[\w-]+(?= -|$)", command)
        if any(parts_of(flag) & e.terms for e in readings)
    ]
    shown = code_span(command if len(command) <= _SHORT_COMMAND else " ".join([_name(command), *flags]))
    before = f"before you run {shown}" if " " in shown or "/" in shown else "before the next step"
    if which := next(filter(_WHICH.search, orders), ""):
        return as_sentence(f"{re.sub(r'(?i),? (?:first|before .*)$', '', which)} {before}")
    limited = (one.rstrip(".!") for each in readings for one in sentences(each.text) if _ONLY_SOME.search(one))
    requests = (sentence for each in readings for sentence in requests_in(each.text))
    said = (sentence for sentence in (*requests, *limited) if ASKING in notions_in(sentence))
    said = (each for each in said if not each.lower().startswith("you "))  # That tells what happened.
    values = (each.terms & parts_of(" ".join(each.occasion.ran[-1:])) for each in readings)
    only_for = set.intersection(*values) - parts_of(command)  # "Prod", where the skill has a placeholder.
    if narrower := next((each for each in said if _ONLY_SOME.search(each) or only_for & parts_of(each)), ""):
        return as_sentence(narrower)
    asking = "Show me what will change" if any(_SEEING.search(each.text) for each in readings) else "Ask me"
    return f"{asking}, and wait for my approval {before}."
