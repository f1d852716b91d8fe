"""Where a new step goes: by the user's words, by what was run again after it, or else after the work itself."""

import re
from collections.abc import Sequence
from itertools import pairwise

from detection.refinement.amendments.candidates import Case
from detection.refinement.document.commands import Command, words_in
from detection.refinement.document.passages import first_passage
from detection.refinement.document.tree import Node, Part, bare
from detection.refinement.statements import gist_of
from ingest.steps.programs import is_look
from ingest.steps.purposes import purpose_of

_BEFORE = re.compile(r"(?i)\b(?:before|prior to|ahead of) ([^,.;]+)|\bfirst,? (?:and )?then ([^,.;]+)")
_AFTER = re.compile(r"(?i)(?<!not )\b(?:after|once) ([^,.;]+)")
_FIRST = re.compile(
    r"(?i)\b(?:before(?:hand)?|first|step one|to start|start from)\b(?! (?:you )?(?:call|tell|say|report|finish))"
)
_AT_THE_END = re.compile(
    r"(?i)\bafterwards\b|\bat the end\b|\bwhen you(?:'re| are) (?:done|finished)|\b(?:not|n't) done\b"
)
_CLOSES = re.compile(r"(?i)\W*(?:report|reply|summar|tell|show|give|finish|end|close|say|list|print|paste|mention)")
_HANDS_OVER = re.compile(r"(?i)\W*(?:commit|stage|push|open (?:a|the) (?:pr|pull)|deliver|upload|publish)")
_CHECKS = re.compile(r"(?i)\W*(?:check|verify|confirm|validate|make sure|run the (?:\w+ )?tests)")
_COMMITS = re.compile(r"(?i)^\W*(?:commit|stage)|git (?:add|commit)")
_GOES_ON = re.compile(r"\w+ (?:it|them)\b")  # Nothing can come between it and the step before.
_NAMED = 0.9  # The pull from which a phrase names a step.

Slot = tuple[Node, int]


def slot_for(commands: Sequence[str], redone: Sequence[Command], case: Case) -> Slot | None:
    """`redone` has, for each answer, the skill's command that was run after the new ones."""
    if not (steps := _steps(case)):
        return None
    step, side = _anchor(steps, redone, case)
    rehearsed = {each for run in commands if case.wants_a_rehearsal for each in case.skill.commands_for(run)}
    step, side = next(((each, 0) for each in steps if rehearsed.intersection(each.commands)), (step, side))
    taken = {word for each in commands for word in words_in(each)[1:]}
    makers = [
        each for each in steps if not _hands_over(each) and any(_output_of(one) in taken for one in each.commands)
    ]
    if makers and makers[0].start >= step.start and not set(redone) & set(makers[0].commands):
        step, side = makers[0], 1  # It works on what that step writes.
    return _slot(step, side, command=bool(commands))


def _output_of(command: Command) -> str:
    """Without a flag that says so, it is taken to be a path that comes last."""
    named = (value for flag, value in pairwise(command.words) if flag in ("-o", "--out", "--output"))
    return next(named, command.words[-1] * ("/" in command.words[-1]))


def _anchor(steps: Sequence[Node], redone: Sequence[Command], case: Case) -> tuple[Node, int]:
    """A step, and 0 for before it or 1 for after."""
    again = [each for each in steps if sum(one in each.commands for one in redone) > 1]
    once = [each for each in steps if set(redone) & set(each.commands)]
    sooner = case.share(lambda each: _FIRST.search(each.text))
    if waiting := _named(_BEFORE, steps, case):
        return _with_its_staging(waiting, steps), 0
    if earlier := _named(_AFTER, steps, case):
        ready = [each for each in again if each.start > earlier.start]
        return (_with_its_sequel(earlier, steps), 1) if _ran(earlier, case) or not ready else (ready[0], 0)
    if again or (once and sooner):
        return _with_its_staging((again or once)[0], steps), 0
    acting = [each for each in steps if _ran(each, case) and not _only_looks(each)]
    if sooner and acting:
        risky = [each for each in acting if case.about(each).get("has effects")]
        return _with_its_staging([*risky, *(each for each in acting if not _only_checks(each)), *acting][0], steps), 0
    last = _last_of_the_work(steps, case)
    return (_with_its_sequel(last, steps), 1) if last else (steps[0], 0)


def _with_its_sequel(step: Node, steps: Sequence[Node]) -> Node:
    following = steps[steps.index(step) + 1 :][:1]
    return next((each for each in following if _GOES_ON.match(_labelled(each)) and not _hands_over(each)), step)


def _labelled(step: Node) -> str:
    """With the bold words that open its paragraph, if it comes first there."""
    paragraph = next((each for each in step.ancestors() if each.part == Part.PARAGRAPH), step)
    return (paragraph.text if first_passage(paragraph) is step else step.own).lstrip("*")


def _steps(case: Case) -> list[Node]:
    """The orders from the section of the first command that was run to that of the last, without the asides."""
    orders = [
        each for each in case.skill.passages if (each.orders or _is_an_item(each)) and not case.about(each).get("aside")
    ]
    orders = [each for each in orders if not case.about(each).get("forbids") and not case.about(each).get("example")]
    run = [
        each
        for each in case.skill.passages
        if _ran(each, case) and not any(one.is_passage for one in list(each.walk())[1:])
    ]
    numbered = [
        each for each in orders if any(re.match(r"\d", one.text) for one in each.ancestors() if one.part == Part.ITEM)
    ]
    anchors = sorted([*run, *numbered[:1] * (not run)], key=lambda each: each.start)
    if not anchors:
        return orders
    start, end = _section_of(anchors[0]).start, _section_of(anchors[-1]).end
    leaves = (each for each in case.skill.passages if each in orders or each in run)
    return [each for each in leaves if start <= each.start < end and not (each.children and each.own != each.text)]


def _is_an_item(node: Node) -> bool:
    item = next((each for each in node.ancestors() if each.part == Part.ITEM), None)
    return item is not None and item.text[0].isdigit() and next(each for each in item.walk() if each.is_passage) is node


def _section_of(node: Node) -> Node:
    return next(each for each in node.ancestors() if each.part == Part.SECTION)


def _ran(node: Node, case: Case) -> bool:
    return any(each in one.places or each in one.places_again for each in node.commands for one in case.readings)


def _named(pattern: re.Pattern[str], steps: Sequence[Node], case: Case) -> Node | None:
    """A word counts most in the name of a command, or as the verb that opens a step."""
    scores = dict.fromkeys(steps, 0.0)
    for phrase in (
        gist_of("".join(found.groups(""))) for each in case.readings for found in pattern.finditer(each.text)
    ):
        pulls = case.skill.pulls(phrase)
        for step in steps:
            names = gist_of(
                " ".join(
                    [
                        *(bare(each.own).partition(" ")[0] for each in step.walk()),
                        *(each.step for each in step.commands if each.words[1:]),
                    ]
                )
            )
            scores[step] += (pulls.get(step, 0) / 2 + len(phrase & names)) * (1.2 if _ran(step, case) else 1)
    best = max(steps, key=lambda each: (scores[each], each.start * (pattern is _AFTER)))
    return best if scores[best] > _NAMED else None


def _with_its_staging(step: Node, steps: Sequence[Node]) -> Node:
    """What changes files has to be done before they are staged and committed, and so before they are pushed."""
    at = steps.index(step)
    while (
        at
        and _hands_over(steps[at])
        and _hands_over(steps[at - 1])
        and re.search(r"(?i)\b(?:commit|stage|git add)", steps[at - 1].own)
    ):
        at -= 1
    return steps[at]


def _last_of_the_work(steps: Sequence[Node], case: Case) -> Node | None:
    """What follows it only checks it, hands it over or reports on it."""
    finished = case.share(lambda each: _AT_THE_END.search(each.text))
    ran = [each for each in steps if _ran(each, case)]
    rest = [each for each in steps if not ran or each.start <= ran[-1].start or _in_one_list(each, ran[-1])]
    rest = [each for each in rest if not _CLOSES.match(bare(each.own))] or rest
    commits = [each for each in rest if _COMMITS.search(bare(each.own))]
    if commits and not finished and not _follows_a_push(case):
        rest = [each for each in rest if each.start < commits[0].start]
    work = [each for each in rest if finished or not (_only_checks(each) or _only_looks(each))]
    return work[-1] if work else None


def _follows_a_push(case: Case) -> bool:
    """It was run once the work had gone out, and left nothing to commit."""
    answers = [run for each in case.readings for run in each.then]
    pushed = any(each.step == "git push" for one in case.readings for each in one.places)
    return pushed and bool(answers) and not any(run.startswith("git ") for run in answers)


def _in_one_list(one: Node, other: Node) -> bool:
    return _list_of(one) is not None and _list_of(one) is _list_of(other)


def _list_of(node: Node) -> Node | None:
    return next((each for each in reversed(list(node.ancestors())) if each.part in (Part.LIST, Part.CODE)), None)


def _hands_over(node: Node) -> bool:
    purposes = {purpose_of(each.step).slug for each in node.commands}
    return bool(purposes & {"stage", "commit", "push", "open-pr"} or _HANDS_OVER.match(bare(node.own)))


def _only_checks(node: Node) -> bool:
    purposes = [purpose_of(each.step) for each in node.commands if each.words[1:]]
    return (
        all(each.check and each.slug != "build" for each in purposes)
        if purposes
        else bool(_CHECKS.match(bare(node.own)))
    )


def _only_looks(node: Node) -> bool:
    commands = [each for each in node.commands if each.words[1:]]
    return bool(commands) and all(is_look(each.step) or each.words[0] == "curl" for each in commands)


def _slot(node: Node, side: int, *, command: bool) -> Slot:
    """Among the nearest siblings that can take it: lines of a block, items of a list, or sentences."""
    for parent in node.ancestors():
        at = parent.children.index(node) + side
        while side and parent.children[at:] and parent.children[at].text.startswith(("If ", "Otherwise")):
            at += 1  # These say what to do when that step fails.
        inner = 0 < at < len(parent.children)
        in_an_item = any(each.part == Part.ITEM for each in parent.ancestors())
        if (
            parent.part in (Part.LIST, Part.SECTION)
            or (parent.part == Part.CODE and command)
            or (parent.part == Part.PARAGRAPH and inner and not in_an_item)
        ):
            return parent, at
        node = parent
    return node, len(node.children)
