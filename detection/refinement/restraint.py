"""Why like corrections add no line to a file."""

import re
from collections import Counter

from detection.refinement.cases import Case
from detection.refinement.contesting import suspected
from detection.refinement.deeds import step_name
from detection.refinement.instructions import is_english
from detection.refinement.mentions import mentions_in
from detection.refinement.ordering import awaited_line, awaited_phrases, without_awaited
from detection.refinement.overruling import contrary_line, overruled, says_already
from detection.refinement.passages import Passage, passages_of
from detection.refinement.readings import wants_both
from detection.refinement.reordering import is_about_order
from detection.refinement.statements import gist_of, parts_of, read
from ingest import clock
from ingest.text.lexicon import INSTRUCTION
from ingest.text.notions import ASKING, LATER, notions_in, wants_sooner

_GIVES_AN_ORDER = re.compile(r"^(?:Open|Begin|Start|Lead|End|Close|Finish) with (?!`)")


def why_not_added(case: Case, command: str) -> str:
    if not command and (is_about_order(case.readings) or _only_orders_steps(case)):
        return "They seem to be about the order of its steps. Edit it by hand."
    if not case.sentence:
        return "None of them reads as an instruction. Edit the file to say it in your own words."
    if line := says_already(case.outline, read(case.sentence)) or _does_already(case, command):
        return f"Line {line} already says so. If it keeps being missed, move it up or word it more strongly."
    if _is_of_one_task(case):
        return "They were all made on one day, and may be about that task alone. To keep them, join them."
    if line := _opposite_line(case, command):
        return f"Line {line} asks for the opposite, and cannot be changed safely. Edit it by hand."
    if command and case.sentence.startswith("Use ") and not any(each.misses_a_step for each in case.readings):
        return "It seems to take the place of one of the steps. Edit it by hand."
    if flag := _flag_left_out(case):
        return f"They speak of {flag}, and it is not clear which command should change. Edit it by hand."
    if _is_said_once(case, command):
        return "Only one of them asks for it. If the others mean the same, tick them and join them."
    return ""


def _only_orders_steps(case: Case) -> bool:
    """What has to come first is itself a step, at or below the one that has to wait."""
    if not wants_sooner(case.sentence) or ASKING in notions_in(case.sentence):
        return False
    first = gist_of(re.split(r" first\b", without_awaited(case.sentence))[0])
    line = awaited_line(case.outline, case.readings, "")
    later = (each for each in passages_of(case.item.text) if line is not None and each.line >= line and each.orders)
    return bool(first) and any(first <= each.terms for each in later if not each.forbids)


def _flag_left_out(case: Case) -> str:
    named = (flag for each in case.readings for flag in re.findall(r"(?<![\w-])--[a-z][\w-]+", each.text))
    return next((each for each in named if each not in " ".join([case.sentence, *case.scope.then])), "")


def _opposite_line(case: Case, command: str) -> int:
    """Its number, or 0."""
    if not wants_sooner(case.sentence) and (line := contrary_line(case.outline, case.rejections)):
        return line
    ordered = [each.line + 1 for each in passages_of(case.item.text) if _GIVES_AN_ORDER.search(each.text)]
    ordered += [at + 1 for at, line in case.outline.body() if "in this order" in line.lower()]
    if ordered and "lead" in notions_in(case.sentence):
        return ordered[0]
    if not command and (passage := suspected(case) or _always_objected_to(case)):
        return passage.line + 1
    edits = [] if command else overruled(case.outline, case.sentence, case.rejections, case.topic)
    return edits[0].start + 1 if edits else _run_otherwise(case)


def _always_objected_to(case: Case) -> Passage | None:
    """A ban may sound narrower than a step, but not if the step was taken as written before each correction."""
    banned = read(case.sentence).rejected - read(case.sentence).wanted
    for passage in passages_of(case.item.text):
        for command in (each for each in passage.commands if parts_of(step_name(each).partition(" ")[2]) & banned):
            if all(command in each.occasion.ran[-1:] and command not in each.occasion.steps for each in case.readings):
                return passage
    return None


def _run_otherwise(case: Case) -> int:
    """The number of a line whose command was twice run again without a word that the user speaks against, or 0."""
    dropped = Counter(pair for each in case.readings for pair in {(one.step, one.old) for one in each.deed.rewrites})
    for (step, old), count in dropped.items():
        if count > 1 and old and any(parts_of(" ".join(old)) & each.terms for each in case.readings):
            having = (each for each in mentions_in(case.outline) if each.step == step and " ".join(old) in each.text)
            return next((each.line + 1 for each in having), 0)
    return 0


def _does_already(case: Case, command: str) -> int:
    """The number of the line that runs the command, if the sentence says nothing new of it, or 0."""
    timed = wants_sooner(case.sentence) or LATER.search(case.sentence) or wants_both(case.readings)
    if timed or not command or not parts_of(case.sentence) <= parts_of(case.item.body):
        return 0
    return next((each.line + 1 for each in mentions_in(case.outline) if each.step == step_name(command)), 0)


def _is_said_once(case: Case, command: str) -> bool:
    """ "Review it before you push" is not borne out by other messages about pushing."""
    if any(each.occasion.lesson for each in case.readings):
        return False
    if not awaited_phrases(case.sentence):
        own = gist_of(case.sentence)
        shared = {term for term in own if sum(term in gist_of(each.text) for each in case.readings) > 1}
        done = sum(bool(own & each.done) for each in case.readings) > 1
        thin = shared <= parts_of(case.item.body) and len(shared) * 2 <= len(own)
        return thin and not (command or done) and is_english(case.sentence)
    wanted = (gist_of(without_awaited(case.sentence)) | (notions_in(case.sentence) & {ASKING})) - case.topic
    sharing = [
        each for each in case.readings if wanted & gist_of(" ".join([each.text, *map(step_name, each.occasion.steps)]))
    ]
    task = parts_of(step_name(command)) - parts_of(case.item.body)
    return bool(wanted) and len(sharing) < 2 and not any(task & each.terms for each in case.readings)


def _is_of_one_task(case: Case) -> bool:
    days = {clock.local_date(each.occasion.at) for each in case.readings}
    general = any(each.occasion.lesson or each.notions or wants_sooner(each.text) for each in case.readings)
    return len(days) < 2 and not (general or INSTRUCTION.search(case.sentence) or read(case.sentence).rejected)
