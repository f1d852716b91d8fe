"""The changes to a skill's commands that several corrections agree on. Their words outrank what was merely done."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from detection.refinement.deeds import Rewrite, Words
from detection.refinement.readings import Reading, parts_of
from detection.refinement.statements import terms_of
from detection.refinement.swaps import contested
from ingest.steps.alternatives import SWITCHES
from ingest.steps.programs import is_look
from ingest.text.notions import ASKING, LATER, wants_sooner

_FLAG = re.compile(r"(?<![\w-])--?[a-zA-Z][\w-]*(?:=\S*\w)?(?: (?=\S*[\d/])[\w./:-]*\w)?")


def seen_rewrites(readings: Sequence[Reading], *, unexplained: bool) -> list[Rewrite]:
    """Those that the user names. With `unexplained`, their words say nothing, and what was done twice stands."""
    agreed, timed = [], [each for each in readings if _is_about_time(each)]
    seen = [each for reading in readings for each in reading.deed.rewrites]
    for rewrite in dict.fromkeys(seen):
        did = {each for each in readings if any(other[:2] == rewrite[:2] for other in each.deed.rewrites)}
        named = {each for each in readings if _names(each, rewrite)}
        stands = (named and len(named | did) > 1) or (unexplained and len(did) > 1 and not is_look(rewrite.step))
        doubtful = rewrite.old and (len(timed) * 2 > len(readings) or (len(did) < 2 and (timed or rewrite.old[2:])))
        if stands and not doubtful and (general := _general(rewrite, readings, len(did) > 1)):
            wraps = not (rewrite.after or rewrite.old) and len({e.step for e in seen if e[:2] == rewrite[:2]}) > 1
            agreed.append((len(did), general._replace(step=general.step.split()[0]) if wraps else general))
    rivals = (each for reading in readings for each in reading.deed.rivals if not timed)
    chosen = [each for each in dict.fromkeys(rivals) if _is_chosen(each, readings)]
    return [rewrite for _, rewrite in sorted(agreed, key=lambda each: -each[0])] or chosen


def _is_about_time(reading: Reading) -> bool:
    return ASKING in reading.notions or bool(wants_sooner(reading.text) or LATER.search(reading.text))


def _is_chosen(rival: Rewrite, readings: Sequence[Reading]) -> bool:
    """The user rejects the one and names the other."""
    old, new = (parts_of(side[0]) for side in rival[:2])
    return any(old & each.said.rejected for each in readings) and any(new & each.terms for each in readings)


def _names(reading: Reading, rewrite: Rewrite) -> bool:
    old, new = (parts_of(" ".join(side)) for side in rewrite[:2])
    if not rewrite.new:
        return bool(old & reading.said.rejected) or any(word in reading.text.split() for word in rewrite.old)
    return bool((new - old) & reading.terms - reading.said.rejected or (old - new) & reading.said.rejected)


def _general(rewrite: Rewrite, readings: Sequence[Reading], repeated: bool) -> Rewrite | None:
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


def said_swaps(readings: Sequence[Reading]) -> list[Rewrite]:
    """One that was said twice, or once about what another correction mentions too."""
    counts = Counter(each.said.swap for each in readings if each.said.swap)
    return [
        Rewrite(tuple(swap[0].split()), tuple(swap[1].split()))
        for swap, _ in counts.most_common()
        if sum(bool(terms_of(" ".join(contested(swap))) & (each.terms | each.done)) for each in readings) > 1
    ]


def said_flags(readings: Sequence[Reading], commands: dict[str, set[str]]) -> Iterator[Rewrite]:
    """Flags that the user asks for or bans. `commands` has the words that the skill gives each of its steps."""
    for flag in dict.fromkeys(tuple(found.split()) for each in readings for found in _FLAG.findall(each.text)):
        mentioning = [each for each in readings if parts_of(flag[0]) & each.terms]
        banned = any(terms_of(flag[0]) & each.said.rejected for each in mentioning)
        if len(mentioning) > 1 and banned:
            yield from (Rewrite(flag, (), step) for step, words in commands.items() if flag[0] in words)
        elif len(mentioning) > 1 and (step := _step_for(flag, readings, commands)):
            weaker = [word for word in commands[step] if word.startswith("--") and flag[0].startswith(f"{word}-")]
            yield Rewrite(tuple(weaker[:1]), flag, step, after="" if weaker else "…")
    for step in commands.keys() & SWITCHES.keys():
        yield from _said_switches(readings, step, commands[step])


def _step_for(flag: Words, readings: Sequence[Reading], commands: dict[str, set[str]]) -> str:
    """The one step that has a weaker form of the flag, or that the corrections speak of most."""

    def fit(step: str) -> int:
        weaker = any(word.startswith("--") and flag[0].startswith(f"{word}-") for word in commands[step])
        known = any(flag[0] in group for group in SWITCHES.get(step, ()))
        return 9 * (weaker or known) + sum(len(parts_of(step) & each.terms) for each in readings)

    best, second, *_ = [*sorted(map(fit, commands), reverse=True), 0, 0]
    return max(commands, key=fit) if best > second else ""


def _said_switches(readings: Sequence[Reading], step: str, words: set[str]) -> Iterator[Rewrite]:
    for group in SWITCHES[step]:
        for switch in group:
            term = terms_of(switch.lstrip("-"))
            mentioning = [each for each in readings if term <= each.terms]
            banned = any(term & each.said.rejected for each in mentioning)
            if len(mentioning) > 1 and banned == (switch in words):
                old = tuple(sorted(words.intersection(group)))
                yield Rewrite(old, () if banned else (switch,), step, after="" if old else "…")
