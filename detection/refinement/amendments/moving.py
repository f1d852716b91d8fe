"""Two steps that are the wrong way round."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.variants import FORCING
from detection.refinement.document.commands import Command, is_blank, step_name, words_in
from detection.refinement.document.passages import is_a_ban
from detection.refinement.document.rearranging import moved
from detection.refinement.document.tree import Node, Part
from detection.refinement.readings import Reading
from detection.refinement.weights import Cues
from detection.refinement.wording import excerpt
from detection.safety import effects
from ingest.steps.programs import CHANGES_FOLDER
from ingest.steps.purposes import purpose_of

_REPORTS = re.compile(r"(?i)\byou(?:'ve|'re)? (?:\w+ )?(?:\w+(?:ed|ing)|ran|took|did|wrote|built)\b")
_ONCE_MORE = re.compile(r"(?i)\b(?:again|once more|re-?run\b[^,.;]*|a second time) ?after\b")
_OF_SAYING = re.compile(r"(?i)\b(?:before you|don'?t) (?:call|report|tell|say)\b")
_TAG = re.compile(r"</?\w")
_WRITES = re.compile(r"(?i)\b(?:write|add)\b")
_ONE_OF_THREE = 0.3
_FARTHEST = 4  # Steps that one may pass.
_LARGEST = 500  # Characters. A larger part is no single step.


def candidates(case: Case) -> Iterator[Candidate]:
    for parent in (each for each in case.skill.nodes if each.part != Part.STEP):
        for at, to in combinations(range(len(parent.children)), 2):
            if to - at <= _FARTHEST and _is_a_step(parent.children[at]) and _is_a_step(parent.children[to]):
                yield from _exchanges(parent, at, to, case)


def _exchanges(parent: Node, at: int, to: int, case: Case) -> Iterator[Candidate]:
    """The later step goes up, or the earlier one goes down."""
    one, *between, later = steps = parent.children[at : to + 1]
    cues = {**case.about(one, "earlier"), **case.about(later, "later"), **_cues(one, later, case)}
    cues |= {f"in a {parent.part}": 1, "between": len(between), "neighbours": not between}
    if _is_right_as_it_is(one, later, cues, case) or _checks(later, one) or any(map(_changes_folder, steps)):
        return
    if _needs_other_flags(later, case) or any(_TAG.match(each.text) for each in between):
        return
    wider = [(one, each) for each in parent.children[to + 1 : to + 2]]
    wider += [(each, later) for each in parent.children[max(0, at - 1) : at]]
    steps_apart = (pair for pair in wider if all(map(_is_a_step, pair)))
    if any(_cues(*pair, case)["both timed"] >= max(_ONE_OF_THREE, cues["both timed"]) for pair in steps_apart):
        return  # It has further to go.
    title = f"Put {excerpt(later)} before {excerpt(one)}."
    timed = case.share(lambda each: each.delays.get(one, 0) >= 1 or each.hastens.get(later, 0) >= 1)
    outright = timed > 0.5 and cues["ran in this order"] == 1
    takes_another = later.commands[1:] and not case.naming(later.commands[-1].words[1:2])
    if not (_goes_out(later) and (between or takes_another)):
        up = cues | _passing(between, later, case, "later")
        yield Candidate(
            Kind.MOVE, up, title, partial(_drafts, later, at), later, (one, later, "up"), is_outright=outright
        )
    if between and not (_is_needed_by(one, between[0]) or _is_published_by(one, between)):
        down = cues | _passing(between, one, case, "earlier")
        yield Candidate(
            Kind.MOVE, down, title, partial(_drafts, one, to), one, (one, later, "down"), is_outright=outright
        )


def _is_published_by(one: Node, between: list[Node]) -> bool:
    """A tag or a push is of the commit before it."""
    following = {each.step for node in between for each in node.commands}
    return any(each.step == "git commit" for each in one.commands) and bool(following & {"git tag", "git push"})


def _is_a_step(node: Node) -> bool:
    acts = node.orders or node.part == Part.ITEM or any(each.words[1:] for each in node.commands)
    return acts and node.end - node.start <= _LARGEST and not is_a_ban(node)


def _is_right_as_it_is(one: Node, later: Node, cues: Cues, case: Case) -> bool:
    """By what was run or what was said. A step that is wanted once more afterwards also keeps its first place."""
    repeated = cues["then in this order"] > max(0.5, cues["then reversed"]) and not cues["both timed"]
    if repeated or cues["ran reversed"] > cues["ran in this order"]:
        return True
    ordering = [(each.hastens, each.delays) for each in case.readings if not _REPORTS.search(each.text)]
    as_it_is = sum(soon.get(one, 0) > max(soon.get(later, 0), late.get(one, 0)) for soon, late in ordering)
    otherwise = sum(
        soon.get(later, 0) > soon.get(one, 0) or late.get(one, 0) > late.get(later, 0) for soon, late in ordering
    )
    twice = case.share(lambda each: _ONCE_MORE.search(each.text) or _OF_SAYING.search(each.text)) > 0.5
    return as_it_is > max(1, otherwise) or twice or _waits_further_on(one, later, case)


def _waits_further_on(one: Node, later: Node, case: Case) -> bool:
    """What they want put off is not the earlier step, but one that already follows the later."""
    further = [each for each in (later.parent or later).children if each.start > later.start]
    delayed = [case.about(each).get("delayed", 0) for each in (one, *further)]
    return not delayed[0] and max(delayed) >= _ONE_OF_THREE and bool(case.about(later).get("hastened"))


def _needs_other_flags(node: Node, case: Case) -> bool:
    """In its new place it was run in another form every time, so it would not work there as it is."""
    steps = {each.step for each in node.commands}
    answers = ([run for run in each.fresh if step_name(run) in steps & each.varied] for each in case.readings)
    flags = [{word for run in runs for word in words_in(run) if word.startswith("-")} for runs in answers]
    new = set.intersection(*flags, *(each.new_words for each in case.readings))
    return bool(new.difference(FORCING))


def _checks(later: Node, edit: Node) -> bool:
    """Ahead of the edit, a step that only tests it would leave it untested."""
    orders = [each for each in later.walk() if each.orders and (each.part == Part.CLAUSE or each.is_passage)]
    tests = {purpose_of(each.step).slug for each in later.commands if each.words[1:]} == {"test"}
    return tests and not edit.commands and all(each.commands for each in orders) and not _WRITES.search(later.text)


def _is_needed_by(one: Node, following: Node) -> bool:
    """They stand under one comment, or the next takes a file or a tag that this one is the first to name."""
    grouped = one.text.startswith("#") and following.part == Part.LINE and not following.text.startswith("#")
    named = {each.words[-1] for each in one.commands if re.search("[./<]", each.words[-1]) and each.words[1:]}
    made = {word for word in named if not is_blank(word) and word not in one.source[: one.start]}
    return grouped or any(made.intersection(each.words) for each in following.commands)


def _changes_folder(node: Node) -> bool:
    return any(each.words[0] in CHANGES_FOLDER for each in node.commands)


def _goes_out(node: Node) -> bool:
    """It would go ahead without what the steps before it have made."""
    return any(effects(each.text) or each.step == "git commit" or "upload" in each.words for each in node.commands)


def _cues(one: Node, later: Node, case: Case) -> Cues:
    return {
        "both spoken of": case.mean(lambda each: min(1, each.pulls.get(one, 0), each.pulls.get(later, 0))),
        "the lesser spoken of": min(case.pulls[one], case.pulls[later]),
        "both timed": case.mean(lambda each: min(1, each.delays.get(one, 0), each.hastens.get(later, 0))),
        "timed as they are": case.mean(lambda each: min(1, each.hastens.get(one, 0), each.delays.get(later, 0))),
        "ran in this order": case.share(lambda each: _in_order(each.places, one, later)),
        "ran reversed": case.share(lambda each: _in_order(each.places, later, one)),
        "then in this order": case.share(lambda each: _in_order(each.places_again, one, later)),
        "then reversed": case.share(lambda each: _in_order(each.places_again, later, one)),
        "stopped before the later": case.share(lambda each: _stopped_between(each, one, later)),
        "same sentence": one.part == Part.CLAUSE,
        "redone alone": case.share(lambda each: _is_redone_alone(each, one, later)),
    }


def _passing(between: list[Node], mover: Node, case: Case, which: str) -> Cues:
    """What speaks for the steps in between changing places with it too."""
    if not between:
        return {}
    pairs = [(mover, each) if which == "earlier" else (each, mover) for each in between]
    cues = [_cues(*pair, case) for pair in pairs]
    return {
        f"moves the {which}": 1,
        f"the {which} passes an edit": any(each.orders and not each.commands for each in between),
        f"the {which} passes a command": any(case.about(each).get("ran") for each in between),
        f"the {which} has effects": bool(case.about(mover).get("has effects")),
        f"the {which} only checks": bool(case.about(mover).get("only checks")),
        "passes what was reversed": min(each["then reversed"] for each in cues),
        "passes what stayed in order": max(each["then in this order"] for each in cues),
        "passes what is spoken of": min(case.pulls[each] for each in between),
    }


def _place(places: dict[Command, int], node: Node) -> int | None:
    return max((places[each] for each in node.commands if each in places), default=None)


def _in_order(places: dict[Command, int], one: Node, other: Node) -> bool:
    first, second = _place(places, one), _place(places, other)
    return first is not None and second is not None and first < second


def _stopped_between(reading: Reading, one: Node, later: Node) -> bool:
    only_then = _place(reading.places, later) is None and _place(reading.places_again, later) is not None
    return only_then and _place(reading.places, one) is not None


def _is_redone_alone(reading: Reading, one: Node, later: Node) -> bool:
    again = _place(reading.places_again, one) is not None and _place(reading.places_again, later) is None
    return again and _place(reading.places, later) is not None


def _drafts(node: Node, to: int) -> Iterator[str]:
    yield moved(node, to)
