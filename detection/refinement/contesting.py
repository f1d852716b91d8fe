"""The passage that several corrections speak of, where they reject what it asks for."""

import re
from collections import Counter
from itertools import chain

from detection.refinement.bans import bans_by_name, outright_bans
from detection.refinement.blanks import is_among
from detection.refinement.cases import Case
from detection.refinement.deeds import FILE_NAME, step_name
from detection.refinement.excision import without_passage
from detection.refinement.forms import at_odds, goes_with, reworded
from detection.refinement.instructions import PUTS_RIGHT, as_sentence, is_general_order, is_general_rule, requests_in
from detection.refinement.moving import without_step
from detection.refinement.outline import Edit, marker_of
from detection.refinement.passages import Passage, passages_of, target_of
from detection.refinement.statements import gist_of, read
from ingest.text.notions import FORMS, notions_in

_SAYS_HOW = re.compile(r"(?i)(?:always )?(?:use|write|give|put|sort|say|refer|replace|make)\b")
_LIMIT = re.compile(r"Only (.+?) (?:when|where|if) ")


def contested(case: Case) -> Passage | None:
    """What is banned or was undone, or else what prescribes another form than the user does."""
    passages = [each for each in passages_of(case.item.text) if not each.forbids]
    spoken_of = [each for each in passages if any(each in one.pulls for one in case.readings)]
    named = [each for each in passages if any(bans_by_name(order, each.commands) for order in case.orders)]
    touched = [each for each in named or spoken_of if each.orders and _bans_on(each, case)]
    banned = touched[0] if len(named) == len(touched) == 1 else _meant(touched, case)
    undone = _meant([each for each in spoken_of if _is_undone(each, case)], case)
    other_form = [each for each in passages if _other_form(each, case)]
    limited = _meant([each for each in spoken_of if _limit_on(each, case)], case)
    return banned or undone or limited or _meant(other_form, case) or next(iter(other_form), None)


def suspected(case: Case) -> Passage | None:
    """It may ask for the opposite. That is too little to change it, and too much to add a sentence beside it."""
    usual = {form for form in FORMS if sum(form in each.notions for each in case.readings) > 1}
    forms = FORMS & notions_in(case.sentence) | usual
    orders = [each for each in passages_of(case.item.text) if not each.forbids]
    other_form = (each for each in orders if each.terms & forms and not goes_with(each, case.sentence))
    rewrites = (each for one in case.readings for each in one.deed.rewrites if each.old)
    replaced = {each.step for each in rewrites if gist_of(" ".join(each.new)) & gist_of(case.sentence)}
    other_means = (each for each in orders if replaced.intersection(map(step_name, each.commands)))
    undone = (each for each in orders if _is_undone(each, case))
    return contested(case) or next(chain(other_form, other_means, undone), None)


def given_up(case: Case) -> list[Edit]:
    """A step that is banned goes. A sentence gives way to the user's, since the agent may do it unasked."""
    if step := _skipped_by_name(case):
        return without_step(case.outline, step.line)
    if not (target := contested(case)) or not target.whole:
        return []
    if FILE_NAME.search(target.text) and _names_another_place(case):
        return []
    bans = _bans_on(target, case)
    alone = _has_its_line(target, case)
    numbered = not re.fullmatch(r"\s*[-*+]\s+|", marker_of(case.outline.lines[target.line]))
    if alone and _is_undone(target, case):
        return [] if _names_another_place(case) else without_step(case.outline, target.line)
    if target.commands:
        return without_passage(case.outline, target) if bans and _is_needless(target, bans, case) else []
    if limit := _limit_on(target, case):
        return reworded(target, limit, gist_of(limit), case)
    if said := _other_form(target, case):
        return reworded(target, said, at_odds(target, said), case)
    if alone and numbered and any(_is_its_verb(each, target) or PUTS_RIGHT.match(each) for each in bans):
        return without_step(case.outline, target.line)
    ban = next((each for each in bans if is_general_order(each) and not PUTS_RIGHT.match(each)), "")
    chosen = next((each for each in _rules(case) if each.lower().startswith("use ")), "")
    return reworded(target, chosen or ban, gist_of(ban), case) if ban else []


def _skipped_by_name(case: Case) -> Passage | None:
    """ "Skip the go get", where all that it wrote was then restored each time."""
    if not all(each.deed.restored for each in case.readings):
        return None
    for passage in (
        each for each in passages_of(case.item.text) if len(each.commands) == 1 and _has_its_line(each, case)
    ):
        step = step_name(passage.commands[0])
        ban = re.compile(rf"(?i)\b(?:skip|drop) the {re.escape(step)}(?: -\S+)?(?: step)?(?:[,.!]|$)")
        if any(ban.search(each.text) for each in case.readings) and step not in map(step_name, case.scope.then):
            return passage
    return None


def _has_its_line(passage: Passage, case: Case) -> bool:
    return sum(each.line == passage.line for each in passages_of(case.item.text)) == 1


def _meant(passages: list[Passage], case: Case) -> Passage | None:
    """If any of them has a command that was run, the others are passed over."""
    passages = [each for each in passages if case.scope.ran & set(map(step_name, each.commands))] or passages
    return target_of([{each: one.pulls[each] for each in passages if each in one.pulls} for one in case.readings])


def _rules(case: Case) -> list[str]:
    """The lesson's own sentence first."""
    said = (each for one in case.readings for each in requests_in(one.text) if is_general_rule(each))
    return sorted(said, key=lambda each: as_sentence(each) not in case.sentence)


def _bans_on(passage: Passage, case: Case) -> list[str]:
    bans = outright_bans(case.orders, f"{passage.lead_in} {passage.text}".strip(), case.topic)
    return sorted(bans, key=lambda each: as_sentence(each) not in case.sentence)


def _limit_on(passage: Passage, case: Case) -> str:
    """ "Only comment when ..." where the passage, which the others speak of too, asks for a comment on each step."""
    found = _LIMIT.match(case.sentence)
    deed = gist_of(found[1]) if found else frozenset()
    everywhere = re.split(r"\b(?:each|every)\b", passage.text)
    limits = deed and everywhere[1:] and deed <= gist_of(everywhere[0]) and passage == case.target
    return case.sentence.removesuffix(".") if limits and not passage.commands else ""


def _other_form(passage: Passage, case: Case) -> str:
    """The user's sentence about it, and one that says what to do before one that only forbids."""
    if not FORMS & passage.terms or (
        case.sentence and not at_odds(passage, case.sentence) and FORMS & notions_in(case.sentence)
    ):
        return ""
    usual = Counter(form for each in case.readings for form in FORMS & each.notions)
    said = [each for each in _rules(case) if any(usual[form] > 1 for form in at_odds(passage, each))]
    return next((each for each in said if _SAYS_HOW.match(each)), "".join(said[:1]))


def _is_undone(target: Passage, case: Case) -> bool:
    """It is a step, and twice the very files that it is for were restored. Others show that it overreached."""
    listed = marker_of(case.outline.lines[target.line]) or target.line in case.outline.code
    undone = 0
    for each in case.readings if listed else ():
        files = each.deed.restored
        own = (
            f"{path.rstrip('/').rpartition('/')[2]}`" in target.text
            or notions_in(path) & target.terms
            or any(is_among(word, [path]) for one in target.commands for word in one.split() if "/" in word)
            for path in files
        )
        undone += bool(files) and all(own) and not each.deed.added
    return undone > 1


def _names_another_place(case: Case) -> bool:
    """Then the step is still wanted, with another file."""
    named = (found for each in case.readings for found in FILE_NAME.findall(each.text))
    restored = " ".join(command for each in case.readings for command in each.deed.mended)
    return any(each not in case.item.body and each not in restored for each in named)


def _is_needless(target: Passage, bans: list[str], case: Case) -> bool:
    """Nothing is wanted in its place, and the ban is on the command and not on a flag or a value of it."""
    [step, *others] = map(step_name, target.commands)
    others_own = {each for one in passages_of(case.item.text) for each in one.commands} - set(target.commands)
    answers = {each for one in case.readings for each in one.occasion.steps} - others_own
    again = step in map(step_name, answers)
    done = Counter(each[:2] for one in case.readings for each in set(one.deed.rewrites))
    changed = max(done.values(), default=0) > 1 or any(each.said.swap for each in case.readings)
    flags = any(term.startswith("-") for ban in bans for term in read(ban).rejected)
    task = gist_of(re.sub(r" --?\w\S*(?: [^-\s]\S*)?", "", target.commands[0]))
    named = any(read(ban).rejected & task or _is_its_verb(ban, target) for ban in bans)
    undone = all(each.deed.restored and not each.deed.added for each in case.readings)
    return (named or undone) and not (others or again or changed or flags)


def _is_its_verb(ban: str, target: Passage) -> bool:
    verb = gist_of(target.text.partition(" ")[0])
    return bool(read(ban).rejected & verb or notions_in(ban) & notions_in(target.deed))
