"""A flag, a value or a choice that the user names, although no command of the skill's was run again with it."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import pairwise

from detection.refinement.amendments.bans import are_narrower
from detection.refinement.amendments.candidates import Candidate, Case, Kind
from detection.refinement.amendments.pairs import Pair, said_swaps
from detection.refinement.amendments.replacing import may_replace
from detection.refinement.amendments.rewriting import title_of
from detection.refinement.amendments.spreading import rewritten
from detection.refinement.amendments.stances import mention_of
from detection.refinement.amendments.variants import Variant, halves, spliced, with_changes
from detection.refinement.document.commands import Command, Words, step_name, words_in
from detection.refinement.document.passages import forbids
from detection.refinement.document.tree import Node, Part
from detection.refinement.statements import parts_of
from detection.refinement.weights import Cues
from ingest.steps.alternatives import SEVERAL_TASKS, SWITCHES, alters, can_stand_in, mends, survives, undoes
from ingest.text.notions import notions_in, wants_sooner

_FLAG = re.compile(r"(?<![\w-])--?[a-zA-Z][\w-]*(?:=\S*\w)?(?: (?![-.])[\w./:+-]*\w)?")
_TIME = re.compile(r"\d:\d\d [AaPp][Mm]|12-hour")
_OF_A_REPAIR = re.compile(
    r"--(?:amend|no-edit|undo|abort|hard|soft|keep|staged|worktree|yes|force|all|remove-.*|delete-.*)$"
)
_EXAMPLE = re.compile(r",? (?:such as|like|e\.g\.|for example|as in) .*?(?=\.?$)| \([^)]*\)|: [`\"].*?(?=\.?$)")


def candidates(case: Case) -> Iterator[Candidate]:
    if sum(bool(each.varied & {one.step for one in each.places}) for each in case.readings) > 1:
        return  # What was run shows the exact form of what was said.
    swaps = said_swaps(case)
    yield from _of_commands(swaps, case)
    for (old, new), source in swaps.items():
        if places := _places(old, new, case):
            node = max(places, key=case.pulls.__getitem__)
            yield Candidate(
                Kind.SWAP,
                {**case.about(node), **_cues([old], [new], case), source: 1, "in many places": len(places) > 2},
                f"Use {new} instead of {old}.",
                partial(_swapped, old, new, places),
                node,
                gist=(frozenset([new]), frozenset([old])),
                mined=(new,),
                choice=new if source == "rivals" else "",
                is_outright=source == "another file" or (source == "rivals" and bool(case.forms & notions_in(old))),
            )


def _of_commands(swaps: Collection[Pair], case: Case) -> Iterator[Candidate]:
    for variant in (each for each in dict.fromkeys(_said_variants(swaps, case)) if may_replace(each, case)):
        node = case.skill.passage_of(variant.command)
        if not variant.added and case.flags.isdisjoint(variant.removed) and are_narrower(node, case):
            continue
        banned = not variant.added and any(_bans(each, case) for each in variant.removed if each.startswith("--"))
        yield Candidate(
            Kind.SWAP,
            {**case.about(node), **_cues(variant.removed, variant.added, case), **_of_a_command(variant, case)},
            title_of(variant),
            partial(rewritten, variant, [], case),
            node,
            gist=variant.gist,
            mined=variant.mined,
            is_outright=banned or case.proves(variant.added),
        )


def _cues(old: list[str], new: list[str], case: Case) -> Cues:
    shown = case.share(lambda each: new and halves(new) <= halves(words_in(" ".join(each.fresh))))
    own = parts_of(" ".join(new)) - parts_of(" ".join(old))
    return {
        "new named": case.share(lambda each: own & each.terms),
        "new rejected": case.rejecting(own),
        "new shown": shown,
        "new named or shown": case.share(lambda each: own & (each.terms | each.done)),
        "old named": case.naming(old),
        "new typed": case.share(lambda each: new and new[-1].lower() in each.text.lower()),
        "new is asked for": bool(new) and case.share(lambda each: _asking_for(new).search(each.text)),
        "old rejected": case.rejecting(old),
        "only adds": not old,
        "only removes": not new,
    }


def _asking_for(words: list[str]) -> re.Pattern[str]:
    first, last = re.escape(words[0]), re.escape(words[-1])
    return re.compile(rf"(?i)(?:\b(?:use|be|to|it'?s|get|as|on)|:) \W?{first}|{last}\W* (?:not|please|pls)\b")


def _of_a_command(variant: Variant, case: Case) -> Cues:
    program, known = variant.command.words[0], SWITCHES.get(variant.command.step, ())
    runs = [words_in(run) for each in case.readings for run in each.fresh]
    showing = [each for each in runs if variant.added and variant.added[0] in each]
    return {
        "a flag": 1,
        "drops a task": any(each[0] != "-" for each in variant.removed[:1]),
        "its other words are named": case.naming(set(variant.command.words[1:]) - set(variant.removed)),
        "of a weaker flag": bool(variant.removed and variant.added) and variant.added[0].startswith(variant.removed[0]),
        "a said swap": any(
            each.said.swap == (" ".join(variant.removed), " ".join(variant.added)) for each in case.readings
        ),
        "wanted sooner": case.share(lambda each: wants_sooner(each.text)),
        "a known switch": any(set(variant.added) & set(group) for group in known),
        "shown by its program": any(each[0] == program for each in showing),
        "shown by its task": any(each[:2] == variant.command.words[:2] for each in showing),
        "shown by another task": any(
            step_name(" ".join(each)) != variant.command.step and not mends(" ".join(each)) for each in showing
        ),
        "shown by another program": any(each[0] != program for each in showing),
    }


def _said_variants(swaps: Collection[Pair], case: Case) -> Iterator[Variant]:
    settings = [each for each in dict.fromkeys(_settings(case)) if not _is_known(each, case)]
    kept = tuple(f"={old}" for old, _ in swaps)  # Such a setting is wanted with another value.
    for command in (each for each in case.skill.root.commands if each.words[1:] or _is_a_program(each, case)):
        known = (each for group in SWITCHES.get(command.step, ()) for each in group)
        switches = [(each,) for each in known if case.naming([each]) and each[2:] not in command.words]
        wanted = (
            each
            for each in (*settings, *switches)
            if not _bans(each[0], case) and not _is_anothers(each[0], command, case)
        )
        yield from filter(None, (_with_setting(command, each, case) for each in wanted))
        yield from filter(None, (_with_swap(command, *each, case) for each in swaps))
        places = (at for at, word in enumerate(command.words) if at and not word.endswith(kept))
        yield from filter(None, (_without_word(command, at, case) for at in places))


def _is_a_program(command: Command, case: Case) -> bool:
    """A path by itself is more often a file that is read or written."""
    return "/" in command.text and (
        command.text.endswith(".sh") or any(command in each.places for each in case.readings)
    )


def _is_anothers(flag: str, command: Command, case: Case) -> bool:
    """It is known, or was seen, as a flag of another of the skill's commands and not of this one."""
    shown = {step_name(run) for each in case.readings for run in each.fresh if flag in words_in(run)}
    shown |= {step for step, groups in SWITCHES.items() if any(flag in each for each in groups)}
    return command.step not in shown and any(each.step in shown for each in case.skill.root.commands)


def _is_known(setting: Words, case: Case) -> bool:
    """The skill has it, or a stronger form of it, and so has said where it belongs."""
    return setting[0] == "--" or (setting[0][1] == "-" and " ".join(setting) in case.skill.text)


def _without_word(command: Command, at: int, case: Case) -> Variant | None:
    """A flag with its value, or one of several tasks."""
    word, following = command.words[at], "".join(command.words[at + 1 : at + 2])
    typed = " ".join(each.text for each in case.readings)
    others = {flag for each in case.readings for flag in each.flags & each.said.rejected if flag.startswith("--")}
    rejected = case.rejecting([word]) and not others.difference(command.words)
    if not word.startswith("-"):
        fits = rejected and following and command.words[0].rpartition("/")[2] in SEVERAL_TASKS
        return spliced(command, at, at + 1) if fits else None
    has_a_value = following.isdigit() or (following and f"{word} {following}" in typed)
    may_have_one = following[:1] not in ("", "-") and not has_a_value and not _bans(word, case)
    if may_have_one or not (rejected or word in case.flags):
        return None
    return spliced(command, at, at + 1 + bool(has_a_value))


def _with_swap(command: Command, old: str, new: str, case: Case) -> Variant | None:
    """Where whole words give way, and the command still works with the new ones."""
    for place, word in enumerate(command.words):
        if word.endswith(f"={old}") and " " not in new:
            return spliced(command, place, place + 1, [word.removesuffix(old) + new])
    gone = tuple(old.split())
    at = next((at for at in range(len(command.words)) if command.words[at : at + len(gone)] == gone), None)
    if at is None or (at == 0 and not (can_stand_in(old, new) and survives(command.text, new.split()[0], ()))):
        return None
    return spliced(command, at, at + len(gone), new.split())


def _settings(case: Case) -> Iterator[Words]:
    """Flags with their values, from the user's words and from repairs: `gh pr edit --base develop`."""
    runs = " ".join(run for each in case.readings for run in each.fresh)
    for reading in case.readings:
        for flag, _, value in (found.partition(" ") for found in _FLAG.findall(reading.text)):
            is_a_value = value and (re.search(r"[\d/]", value) or f" {value}" in runs or f"@{value}" in runs)
            followed = re.search(rf"{re.escape(flag)} [^-\s]", runs) and not is_a_value
            yield (flag, value) if is_a_value else (flag, "<name>") if followed and flag[1] == "-" else (flag,)
        for words in (words_in(each) for each in reading.fresh if mends(each) or alters(step_name(each))):
            for flag, value in pairwise((*words, "-")):
                if flag.startswith("--") and not _OF_A_REPAIR.match(flag) and value[0] not in "\"'":
                    yield (flag,) if value.startswith("-") else (flag, value)


def _with_setting(command: Command, setting: Words, case: Case) -> Variant | None:
    """In the place of the same flag, of a weaker form of it or of one that is rejected, or else at the end."""
    words, flag = command.words, setting[0].partition("=")[0]
    has_it_short = flag.startswith("--") and flag[1:3] in words and not setting[1:]
    if halves(setting) <= halves(words) or has_it_short or undoes(flag, command.text):
        return None
    excluded = {each for group in SWITCHES.get(command.step, ()) if flag in group for each in group}
    for at, word in enumerate(words):
        same = word.partition("=")[0] == flag
        if same or (word.startswith("--") and (flag.startswith(f"{word}-") or word in excluded or _bans(word, case))):
            rest = at + 1 + (same and len(setting) > 1 and "=" not in word)
            return spliced(command, at, rest, setting)
    at = words.index("--") if "--" in words else len(words)
    at = words.index("-m") if "-m" in words[2:at] else at
    return spliced(command, at, at, setting)


def _bans(flag: str, case: Case) -> bool:
    pattern = re.compile(rf"(?i)\b(?:no|not|drop|lose)(?: the| use)? {re.escape(flag)}(?![\w-])")
    return any(flag in each.said.rejected or pattern.search(each.text) for each in case.readings)


def _places(old: str, new: str, case: Case) -> list[Node]:
    having = [each for each in case.skill.passages if mention_of(old).search(each.own) and not forbids(each)]
    if any(_TIME.search(each.own) for each in having):  # It would be another time in another zone.
        return []
    if any(old.split()[0] in halves(each.words) and each.words[1:] for one in having for each in one.commands):
        return []  # It is changed as a command, or not at all.
    context = case.skill.pulls(case.usual_terms - parts_of(f"{old} {new}"))
    having = [each for each in having if context.get(each) or not old.isdigit()] or having[: len(having) == 1]
    return [each for each in having if not mention_of(new).search(mention_of(old).sub("", each.own))]


def _swapped(old: str, new: str, places: list[Node]) -> Iterator[str]:
    """An example that showed the old choice, and does not name it, goes."""
    changes = []
    for node in places:
        own = node.own
        if node.part == Part.SENTENCE and not node.commands and " " in old:
            own = _EXAMPLE.sub(lambda found: found[0] * bool(mention_of(old).search(found[0])), own)
        changed = mention_of(old).sub(lambda found: new.upper() if found[0].isupper() and " " not in new else new, own)
        changes.append((node.start, node.start + len(node.own), changed.capitalize() if own.istitle() else changed))
    yield with_changes(places[0].source, changes)
