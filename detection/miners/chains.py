"""Chains: skills that the user has run one after the other, in the same order."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from detection.evidence.corpus import Corpus, Episode, count_units
from detection.patterns import Action, Kind, Pattern
from ingest.vocabulary import Tool

_SHORTEST, _LONGEST = 3, 5
_REACH = 7  # Uses of skills within which those of a chain must lie.


class Use(NamedTuple):
    skill: str
    arguments: str
    episode: Episode
    position: int  # Of its turn, among those of the session.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    by_session: dict[str, list[Use]] = defaultdict(list)
    turns: Counter[str] = Counter()
    for episode in corpus.episodes:
        turns[episode.session.id] += 1
        by_session[episode.session.id] += _uses(episode, turns[episode.session.id])
    found: dict[tuple[str, ...], dict[str, tuple[Use, ...]]] = defaultdict(dict)
    for uses in by_session.values():
        for start, first in enumerate(uses):
            for length in range(_SHORTEST - 1, _LONGEST):
                for rest in combinations(uses[start + 1 : start + _REACH], length):
                    if len(set(skills := (first.skill, *(use.skill for use in rest)))) == len(skills):
                        found[skills].setdefault(first.episode.unit, (first, *rest))
    recurring = {skills: seen for skills, seen in found.items() if len(seen) >= max(corpus.floor, 2)}
    taken: set[str] = set()
    for skills in sorted(
        recurring, key=lambda each: (len(recurring[each]) < 3, -len(recurring[each]) * len(each) ** 2, each)
    ):
        if len(taken.intersection(skills)) < len(skills) / 2:
            taken.update(skills)
            yield _pattern(skills, list(recurring[skills].values()))


def _uses(episode: Episode, position: int) -> list[Use]:
    """Those that the user typed or named. Skills that call each other need no skill to chain them."""
    turn = episode.turn
    given = {call.target: call.new for call in turn.calls if call.tool == Tool.SKILL} | {turn.command: turn.text}
    typed = _squeezed(f"{turn.command} {turn.own_words}")
    asked = (skill for skill in turn.skills if _squeezed(_short(skill)) in typed)
    return [Use(skill, given.get(skill, "").strip(), episode, position) for skill in asked]


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _short(skill: str) -> str:
    return skill.rpartition(":")[2]


def _pattern(skills: tuple[str, ...], runs: list[tuple[Use, ...]]) -> Pattern:
    episodes = list(dict.fromkeys(use.episode for run in runs for use in run))
    actions = []
    for skill, uses in zip(skills, zip(*runs, strict=True), strict=True):
        arguments, count = Counter(use.arguments for use in reversed(uses)).most_common(1)[0]
        actions.append(Action(f"skill {skill}", count_units(episodes), arguments=arguments * (count >= len(runs) / 2)))
    return Pattern(
        Kind.ROUTINE,
        " → ".join(skills),
        [episode.occurrence() for episode in episodes],
        name=f"{_short(skills[0])} to {_short(skills[-1])}",
        actions=actions,
        features={"chain": 1, "interrupted": _interrupted(runs)},
    )


def _interrupted(runs: list[tuple[Use, ...]]) -> float:
    """Where the user speaks between two skills, they are deciding something, and a chain would run past them."""
    gaps = zip(
        *([after.position - before.position > 1 for before, after in pairwise(run)] for run in runs), strict=True
    )
    return max(map(fmean, gaps))
