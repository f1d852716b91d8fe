"""The changes to a skill's commands that several corrections agree on. Their words outrank what was merely done."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, product

from detection.evidence.placeholders import tokens_of
from detection.refinement.blanks import with_blanks
from detection.refinement.deeds import FILE_NAME, Rewrite, step_name
from detection.refinement.mentions import mentions_in
from detection.refinement.outline import Outline
from detection.refinement.readings import Reading, wants_both
from detection.refinement.statements import parts_of, terms_of
from detection.refinement.swaps import contested
from ingest.excerpts import common_length
from ingest.steps.programs import is_look
from ingest.text.notions import ASKING, LATER, wants_sooner
from ingest.text.thesaurus import RIVALS

_SWITCHED = re.compile(r"(?i)\b(?:(?:switched|moved|migrated) (?:over )?to|instead|replaced)\b")
_ONE_ONLY = re.compile(r"(?im)\b(?:wrong|instead)\b|(?:^|[.,!] )(?:only|just the)\b")
_BESIDES = re.compile(r"(?i)\b(?:also|too|as well|both|forgot|missed|missing|enough|before|after|first|then)\b")
_CONTRAST = re.compile(r"(?i), not |\binstead\b|\brather than\b")


def seen_rewrites(readings: Sequence[Reading], *, unexplained: bool) -> list[Rewrite]:
    """Those that the user names. With `unexplained`, their words say nothing, and what was done twice stands."""
    agreed, timed = [], [each for each in readings if _is_about_time(each)]
    seen = [each for reading in readings for each in reading.deed.rewrites]
    both = wants_both(readings)
    for rewrite in dict.fromkeys(seen):
        did = {each for each in readings if any(other[:2] == rewrite[:2] for other in each.deed.rewrites)}
        named = {each for each in readings if _names(each, rewrite)}
        always = len(did) == len(readings) and rewrite.after.startswith("--") and not timed
        unnamed = (unexplained or rewrite.ending or always) and not is_look(rewrite.step)
        stands = (named and len(named | did) > 1) or (unnamed and len(did) > 1)
        doubtful = rewrite.old and (len(timed) * 2 > len(readings) or (len(did) < 2 and (timed or rewrite.old[2:])))
        beside = rewrite.old and rewrite.new and both
        if stands and not (doubtful or beside) and (general := generalised(rewrite, readings, len(did) > 1)):
            whole = general.step and not general.old and _is_for_the_program(general, readings)
            agreed.append(
                (len(did), general._replace(step=general.step.split()[0], followed=False) if whole else general)
            )
    rivals = (each for reading in readings for each in reading.deed.rivals if not timed)
    chosen = [each for each, count in Counter(rivals).items() if _is_chosen(each, readings, again=count > 1)]
    best_first = _without_incidental([rewrite for _, rewrite in sorted(agreed, key=lambda each: -each[0])], readings)
    return without_bare_removals(_once_each(best_first), readings) or chosen


def _without_incidental(rewrites: list[Rewrite], readings: Sequence[Reading]) -> list[Rewrite]:
    """Beside a change that the user names, a bare flag that nobody names only let the agent run it again."""
    named = [each for each in rewrites if any(_names(reading, each) for reading in readings)]
    return [each for each in rewrites if each in named or not named or not _is_a_bare_flag(each)]


def _is_a_bare_flag(rewrite: Rewrite) -> bool:
    """One that is added, or put in the place of a short one."""
    return bool(rewrite.new and re.fullmatch(r"(?:-\w )?-[\w-]+", " ".join((*rewrite.old, *rewrite.new))))


def _once_each(rewrites: list[Rewrite]) -> list[Rewrite]:
    """`-n web` and `--namespace web` add the same, and so do `-s` and `--signoff`. Only one value becomes another."""
    kept: dict[object, Rewrite] = {}
    long = {(each.step, each.new[0][1:3]) for each in rewrites if not each.old and each.new[0].startswith("--")}
    for each in (each for each in rewrites if each.old or (each.step, " ".join(each.new)) not in long):
        has_a_value = not each.old and (each.new[1:] or "=" in each.new[0])
        same_result = (each.step, each.after, each.new) if each.new and each.after.startswith("-") else each
        kept.setdefault((each.step, each.new[-1].rpartition("=")[2]) if has_a_value else same_result, each)
    return list(kept.values())


def _is_for_the_program(added: Rewrite, readings: Sequence[Reading]) -> bool:
    """It was added to several of the program's commands, or the user says that all of them need it."""
    program = added.step.partition(" ")[0]
    steps = {each.step for reading in readings for each in reading.deed.rewrites if each.new[-1:] == added.new[-1:]}
    everywhere = re.compile(rf"(?i)\b(?:every|all|each) (?:the )?{re.escape(program)} (?:call|command|invocation)")
    several = sum(not added.after or step.split()[:1] == [program] for step in steps) > 1
    return several or any(everywhere.search(each.text) for each in readings)


def _is_about_time(reading: Reading) -> bool:
    return ASKING in reading.notions or bool(wants_sooner(reading.text) or LATER.search(reading.text))


def _is_chosen(rival: Rewrite, readings: Sequence[Reading], *, again: bool = False) -> bool:
    """The user names the one and rejects the other. If it was run in its place `again`, "wrong" or "only" will do."""
    old, new = (parts_of(side[0]) for side in rival[:2])
    said = "\n".join(each.text for each in readings)
    excluded = again and _ONE_ONLY.search(said) and not _BESIDES.search(said)
    rejected = excluded or any(old & each.said.rejected for each in readings)
    return bool(rejected) and any(new & each.terms for each in readings)


def _names(reading: Reading, rewrite: Rewrite) -> bool:
    old, new = (parts_of(" ".join(side)) for side in rewrite[:2])
    if not rewrite.new:
        return bool(old & reading.said.rejected) or any(word in reading.text.split() for word in rewrite.old)
    if set(rewrite.new) <= set(re.findall(r"\b\d\b", reading.text)):  # A digit is too short to be a term.
        return True
    if new == old:  # Only the spelling differs.
        return " ".join(rewrite.new) in reading.text
    return bool((new - old) & reading.terms - reading.said.rejected or (old - new) & reading.said.rejected)


def generalised(rewrite: Rewrite, readings: Sequence[Reading], repeated: bool) -> Rewrite | None:
    """Without the arguments of one occasion. A flag's value that differs each time becomes a placeholder."""
    if any("$" in word for word in rewrite.new):
        return None
    if repeated or not rewrite.new:
        return rewrite
    kept: list[str] = []
    for before, word in zip((rewrite.after, *rewrite.new), rewrite.new, strict=False):
        mentions = sum(parts_of(word) <= each.terms | each.done for each in readings)
        if word.startswith("-") or not rewrite.after:
            wanted = not rewrite.after or any(parts_of(word) & each.terms for each in readings)
            kept += [word] * wanted
        elif mentions > 1 and (not before.startswith("-") or before == rewrite.after or before in kept):
            kept.append(word)
        elif kept[-1:] == [before]:
            kept.append(_placeholder(word))
    return rewrite._replace(new=tuple(kept)) if kept else None


def _placeholder(value: str) -> str:
    """With the mark that ends it, as the plus does in `orders+`."""
    return "<name>" + re.sub(r"^.*[\w'\"]", "", value)


def other_tool(readings: Sequence[Reading], outline: Outline) -> list[Rewrite]:
    """The user objects to a program by name, and asks for the one command that was then run in its place."""
    forms = ({with_blanks(command, each.occasion.ran, each.skill) for command in each.deed.added} for each in readings)
    commands = [command for command, count in Counter(chain.from_iterable(forms)).items() if count > 1]
    if len(commands) != 1 or any(each.deed.rewrites or _is_about_time(each) for each in readings):
        return []
    [command] = commands
    program = step_name(command).removeprefix("npx ").split()[0]
    told = any(re.search(rf"(?i)\buse {re.escape(program)}\b", each.text) for each in readings)
    rejected = {term for each in readings for term in (each.terms if told else each.said.rejected)}
    ran = {step_name(one) for each in readings for one in each.occasion.ran}
    ran -= {step_name(one) for each in readings for one in each.occasion.steps}
    old = (each for each in mentions_in(outline) if each.step in ran and each.step.split()[0] != program)
    gone = {each.text for each in old if set() != terms_of(each.step.split()[0]) <= rejected}
    # A placeholder stands for something that the other command needs too, and further words are about the old one.
    whole = len(gone) == 1 and set(re.findall("<.*?>", min(gone))) <= set(re.findall("<.*?>", command))
    whole = whole and not any(f"{min(gone)}`, " in line for line in outline.lines)
    asked = any(terms_of(step_name(command)) <= each.terms and _CONTRAST.search(each.text) for each in readings)
    refused = any(each.said.rejected for each in readings)
    return (
        [Rewrite(tuple(gone.pop().split()), tuple(command.split()))] if whole and (asked or (told and refused)) else []
    )


def same_arguments(readings: Sequence[Reading]) -> list[Rewrite]:
    """Another program was twice given what the skill's had been, and the user says that it takes that one's place."""
    seen: Counter[Rewrite] = Counter()
    for each in readings if not any(map(_is_about_time, readings)) else ():
        dropped = (one for one in each.occasion.ran if step_name(one) not in map(step_name, each.occasion.steps))
        for old, new in product(map(tokens_of, dropped), map(tokens_of, each.deed.added[:1])):
            if shared := common_length(old[:0:-1], new[:0:-1]):
                seen[Rewrite(old[:-shared], new[:-shared])] += 1
    switched = any(_SWITCHED.search(each.text) for each in readings)
    return [each for each, count in seen.items() if count > 1 and (switched or _is_chosen(each, readings))][:1]


def said_swaps(readings: Sequence[Reading]) -> list[Rewrite]:
    """One that was said twice, or once about what another correction mentions too."""
    counts = Counter(each.said.swap for each in readings if each.said.swap)
    return [
        Rewrite(tuple(swap[0].split()), tuple(swap[1].split()))
        for swap, _ in counts.most_common()
        if sum(bool(terms_of(" ".join(contested(swap))) & (each.terms | each.done)) for each in readings) > 1
    ]


def as_it_was_run(swap: Rewrite, readings: Sequence[Reading]) -> Rewrite:
    """Another program may need words of its own before the same arguments."""
    for each in readings:
        for old, new in product(map(tokens_of, each.occasion.ran), map(tokens_of, each.occasion.steps)):
            rest = old[len(swap.old) :]
            opening = new[: len(new) - len(rest)]
            if rest and old == swap.old + rest and new == opening + rest and opening[: len(swap.new)] == swap.new:
                return swap._replace(new=opening)
    return swap


def implied_swaps(readings: Sequence[Reading], body: str) -> list[Rewrite]:
    """Two corrections want one of a set of rivals, and the skill has just one other: "PDF please", and it says PNG."""
    for rivals in () if wants_both(readings) else RIVALS:
        used = {found for found in re.findall(r"[\w-]+", body) if found.lower() in rivals}
        counts = Counter(
            word
            for each in readings
            for word in rivals
            if terms_of(word) & (each.terms | each.done) - each.said.rejected
        )
        wanted = [word for word, count in counts.items() if count > 1 and word not in map(str.lower, used)]
        if len(used) == len(wanted) == 1:
            [old] = used
            typed = re.findall(rf"(?i)\b{wanted[0]}\b", " ".join(each.text for each in readings))
            new = wanted[0] if old.islower() else max([wanted[0].title(), *typed], key=str.isupper)
            return [Rewrite((old,), (new.upper() if old.isupper() else new,))]
    return []


def other_file(readings: Sequence[Reading], body: str) -> list[Rewrite]:
    """The one file of the skill's that was restored twice, and the one that two corrections name and it lacks."""
    restored = Counter(path for each in readings for path in each.deed.restored if f"`{path}`" in body)
    named = Counter(path for each in readings for path in set(FILE_NAME.findall(each.text)) if path not in body)
    old, new = ([path for path, count in each.items() if count > 1] for each in (restored, named))
    return [Rewrite(tuple(old), tuple(new))] if len(old) == len(new) == 1 else []


def without_bare_removals(rewrites: list[Rewrite], readings: Sequence[Reading]) -> list[Rewrite]:
    """A flag is not just taken out while the user asks for another, which has to take its place."""
    wanted = {flag for each in readings for flag in each.said.wanted - each.said.rejected if flag.startswith("--")}
    return [each for each in rewrites if each.new or not wanted]
