"""The flags that corrections ask for or ban in words, and the steps that they belong to."""

import re
from collections.abc import Iterator, Sequence

from detection.refinement.deeds import Rewrite, Words
from detection.refinement.readings import Reading
from detection.refinement.rewrites import generalised, without_bare_removals
from detection.refinement.statements import parts_of, terms_of
from ingest.steps.alternatives import SWITCHES

_FLAG = re.compile(r"(?<![\w-])--?[a-zA-Z][\w-]*(?:=\S*\w)?(?: (?=\S*[\d/])[\w./:-]*\w)?")


def said_flags(readings: Sequence[Reading], sentence: str, commands: dict[str, set[str]]) -> list[Rewrite]:
    return without_bare_removals(list(_flags(readings, sentence, commands)), readings)


def _flags(readings: Sequence[Reading], sentence: str, commands: dict[str, set[str]]) -> Iterator[Rewrite]:
    """Flags that the user asks for or bans. `commands` has the words that the skill gives each of its steps."""
    for flag in dict.fromkeys(tuple(found.split()) for each in readings for found in _FLAG.findall(each.text)):
        mentioning = [each for each in readings if parts_of(flag[0]) & each.terms]
        banned = any(terms_of(flag[0]) & each.said.rejected for each in mentioning)
        having = {step: words for step, words in commands.items() if flag[0] in words}
        losses = {each for each in readings if "destroying" in each.notions}
        blamed = having and len(losses) > 1 and losses.intersection(mentioning)
        if blamed or (banned and (len(mentioning) > 1 or flag[0] in sentence)):
            meant = [_step_for(flag, readings, having)] if len(having) > 1 else list(having)
            yield from (Rewrite(flag, (), step) for step in meant if step)
        elif len(mentioning) > 1 and (seen := _as_it_ran(flag[0], readings)):
            yield seen
        elif len(mentioning) > 1 and (step := _step_for(flag, readings, commands)):
            weaker = [word for word in commands[step] if word.startswith("--") and flag[0].startswith(f"{word}-")]
            yield Rewrite(tuple(weaker[:1]), flag, step, after="" if weaker else "…")
    for step in commands.keys() & SWITCHES.keys():
        yield from _said_switches(readings, step, commands[step])


def _as_it_ran(flag: str, readings: Sequence[Reading]) -> Rewrite | None:
    """Even one run shows which command takes the flag, and whether it takes a value."""
    added = (each for reading in readings for each in reading.deed.rewrites if not each.old and each.new[0] == flag)
    return next((generalised(each, readings, repeated=False) for each in added), None)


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
