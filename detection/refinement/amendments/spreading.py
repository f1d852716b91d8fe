"""A change to one command, carried to the skill's other commands and sentences that it holds for."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from detection.refinement.amendments.candidates import Case
from detection.refinement.amendments.variants import Variant, agreed, halves, spliced, whole_word, with_changes, written
from detection.refinement.document.commands import Command, has_blank, step_name, task_of
from detection.refinement.document.passages import forbids, skill_of
from detection.refinement.document.rearranging import without
from detection.refinement.document.tree import Part
from detection.refinement.statements import parts_of
from ingest.steps.alternatives import are_peers, survives

_WRITES = re.compile(" >")
_JOINT = re.compile("/|, | and | or | ?[+] ?")
_LISTED = re.compile(rf"[\w-]+(?:(?:{_JOINT.pattern})[\w-]+)+")

Change = tuple[int, int, str]


def rewritten(variant: Variant, shown: Sequence[Variant], case: Case, along: Sequence[Variant] = ()) -> Iterator[str]:
    """`shown` are the forms that were run with one of its new words. Those `along` with it are changed too."""
    text = case.skill.text
    if "`" in "".join(variant.added) and case.skill.passage_of(variant.command).part != Part.LINE:
        return  # It would end the code span.
    alike = [each for each in shown if set(each.removed) == set(variant.removed) and each.kept >= variant.kept / 2]
    own = {each.command: each for each in (variant, *along)}
    others = (_carried(variant, each, alike, case) for each in case.skill.root.commands if each not in own)
    changes = [written(each, text) for each in (*own.values(), *others) if each]
    start, end, new = changes[0]
    changes[0] = (start, end, " && ".join([new, *sequel(variant, case)]))
    whole = with_changes(text, {*changes, *(each for each in _in_prose(variant, case) if _is_apart(each, changes))})
    yield _without_leftovers(whole, variant, case)


def sequel(variant: Variant, case: Case) -> list[str]:
    """Another job may take two commands of the new program's."""
    step = step_name(variant.answer)
    pairs = (
        pair
        for each in case.readings
        for pair in pairwise(each.fresh)
        if step_name(pair[0]) == step != variant.command.step
    )
    following = [run for one, run in pairs if run.split()[0] == one.split()[0] and step_name(run) != step]
    own = {task_of(each.step) for each in case.skill.root.commands}
    usual = [
        each for each in following if len(following) > 1 and {step_name(one) for one in following} == {step_name(each)}
    ]
    usual = [each for each in usual if task_of(step_name(each)) not in own and following.count(each) > 1]
    return usual[:1]


def _without_leftovers(text: str, variant: Variant, case: Case) -> str:
    """Other steps go with the old program, if nothing was run in their place."""
    old = variant.command.words[0]
    if old in variant.words or not case.naming([old]):
        return text
    again = {run.split()[0] for each in case.readings for run in each.then}
    ran = {command for each in case.readings for command in each.places if command.words[0] not in again}
    left = {each.text for each in ran if _goes_with(each, old, case)}
    for _ in left:
        nodes = (
            each for each in skill_of(text).nodes if each.own_commands and {one.text for one in each.commands} <= left
        )
        text = next(filter(None, map(without, nodes)), text)
    return text


def _goes_with(command: Command, old: str, case: Case) -> bool:
    """It writes a file for that program, is rejected too, or is named in one breath with it: "black/isort"."""
    if command.words[0] == old:
        return bool(_WRITES.search(case.skill.text, command.end, command.end + 3))
    lists = (set(_JOINT.split(found)) for each in case.readings for found in _LISTED.findall(each.text))
    rejected = case.rejecting(command.words[1:]) and not case.skill.passage_of(command).children
    return bool(rejected) or any({old, command.words[0]} <= each for each in lists)


def _is_apart(change: Change, others: Sequence[Change]) -> bool:
    return not any(start <= change[0] < end for start, end, _ in others)


def _carried(variant: Variant, other: Command, alike: Sequence[Variant], case: Case) -> Variant | None:
    if halves(variant.added) <= halves(other.words) and variant.added:
        return None
    if own := [each for each in alike if each.command == other and _is_nearest(each, alike)]:
        return agreed(own[0], [own[0], variant], ())
    if _was_left(other, variant, case):
        return None
    if variant.removed:
        return _replaced(variant, other, case) or _by_its_peer(variant, other, case)
    steps = {
        each.command.step for each in alike if each.command.words[0] == other.words[0] and _is_nearest(each, alike)
    }
    wraps = (
        isinstance(variant.items[0], str) and "=" not in variant.words[0] and other.words[0] == variant.command.words[0]
    )
    fits = other.step == variant.command.step or len(steps) > 1 or wraps
    return _extended(variant, other) if other.words[1:] and fits else None


def _is_nearest(variant: Variant, alike: Sequence[Variant]) -> bool:
    return variant.kept >= max(each.kept for each in alike if each.answer == variant.answer) > 0


def _was_left(other: Command, variant: Variant, case: Case) -> bool:
    """It was run again as it was, or was passed over when the command beside it was put right."""
    again = sum(each.ran_again(other) for each in case.readings)
    beside = any({other, variant.command} <= each.places.keys() for each in case.readings)
    of_flags = all(each.startswith("-") for each in variant.removed) and 0 in variant.items
    told_apart = case.naming(set(variant.command.words) - set(other.words) - set(variant.removed)) > 0.5
    return bool(again) or ((beside or told_apart) and of_flags and other.step == variant.command.step)


def _replaced(variant: Variant, other: Command, case: Case) -> Variant | None:
    """Where the other has the same words, and they mean the same there."""
    named, places = variant.command.words, [at for at in range(len(variant.command.words)) if at not in variant.items]
    old = named[places[0] : places[-1] + 1]
    at = next((at for at in range(len(other.words)) if other.words[at : at + len(old)] == old), None)
    if at is None or len(old) != len(places) or (at == 0) != (places[0] == 0) or any(map(has_blank, old)):
        return None
    proven = {word for each in case.readings for run in each.then for word in run.split()}
    if at == 0:
        lacks_its_argument = named[len(old) :] and all(word[0] == "-" for word in other.words[len(old) :])
        was_run_bare = any(" ".join(variant.added) in each.then for each in case.readings)
        bare = len(old) > 1 and lacks_its_argument and not was_run_bare
        unproven = (
            variant.added[1:]
            and parts_of(" ".join(variant.added)) != parts_of(old[0])
            and not proven.intersection(other.words[1:2])
        )
        fits = not bare and (len(old) > 1 or (not unproven and survives(other.text, variant.words[0], proven)))
    else:
        is_a_value = other.words[at - 1] == named[places[0] - 1] or not old[0].lstrip("-").isalpha()
        further = (
            old[0].isalpha() and named[places[0] - 1][0] != "-" and len(other.words) > len(named) == places[-1] + 1
        )  # `pod update NAME`.
        fits = (other.step == variant.command.step and not further) or (
            is_a_value and not further and not old[0].startswith("-")
        )
        fits = fits or ("=" in old[0] and other.words[0] == named[0])
    return spliced(other, at, at + len(old), variant.added) if fits and (variant.added or other.words[1:]) else None


def _by_its_peer(variant: Variant, other: Command, case: Case) -> Variant | None:
    """A project has one package manager."""
    old, new = variant.command.words[0], variant.words[0]
    fits = other.words[0] == old != new and are_peers(old, new) and other.words[1:] and survives(other.text, new, ())
    return spliced(other, 0, 1, [new]) if fits else None


def _extended(variant: Variant, other: Command) -> Variant:
    """With the new words after the same word, or else at the end."""
    first = variant.items.index(variant.added[0])
    before = variant.words[first - 1] if first else ""
    at = other.words.index(before) + 1 if before in other.words else len(other.words) * bool(first)
    at = other.words.index("--") if "--" in other.words[:at] and "--" not in variant.words[:first] else at
    return spliced(other, at, at, variant.added)


def _in_prose(variant: Variant, case: Case) -> Iterator[Change]:
    """A flag, a number, a path or a program's name, where a sentence speaks of it."""
    if len(variant.removed) != 1 or not variant.added or has_blank(variant.removed[0]):
        return
    old, new = variant.removed[0], " ".join(variant.added)
    if old.partition("=")[0] == new.partition("=")[0]:
        old, new = old.partition("=")[2], new.partition("=")[2]
    telling = (0 not in variant.items and len(variant.added) == 1) or re.search(r"\d{3}|\w[/.:_-]\w", old)
    beside = case.skill.passage_of(variant.command)
    pattern = re.compile(rf"(?<![\w.]){old}(?![\w-]|\.\d)") if old.isdigit() else whole_word(old)
    text, commands = case.skill.text, [each for each in case.skill.root.commands if each.words[1:]]
    for passage in (each for each in case.skill.passages if not forbids(each) and not whole_word(new).search(each.own)):
        for found in pattern.finditer(text, passage.start, passage.start + len(passage.own)):
            quoted = text[found.start() - 1] + text[found.end() : found.end() + 1] == "``"
            inside = any(each.start <= found.start() < each.end for each in commands)
            if (old.isdigit() and telling) or (
                not inside
                and passage.part != Part.LINE
                and (telling or quoted or (old.isdigit() and passage is beside))
            ):
                yield found.start(), found.end(), new
