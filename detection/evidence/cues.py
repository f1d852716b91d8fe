"""Cues: a word or a pair of words after which the agent takes a step that it seldom takes otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from math import log

from detection.evidence.corpus import Episode, count_units
from detection.evidence.roles import step_specificity

_TERMS = 14  # A request is made near the start of a message.
_REACH = 5  # How far apart the words of a pair may be.
_FEATURES = 16
_FOLLOWS = 0.5
_SURPRISE = 18  # The G statistic. Many thousands of pairs are tried, and chance alone reaches 15.
_MOST = 150

Cue = tuple[str, ...]


def cues_of(episode: Episode) -> Iterator[Cue]:
    terms = list(islice(episode.words, _TERMS))
    for index, term in enumerate(terms):
        yield (term,)
        for other in terms[index + 1 : index + 1 + _REACH]:
            yield (term, other) if term < other else (other, term)


def index_cues(episodes: list[Episode], floor: int) -> dict[Cue, list[Episode]]:
    index = defaultdict(list)
    for episode in episodes:
        for cue in cues_of(episode):
            index[cue].append(episode)
    return {cue: seen for cue, seen in index.items() if len(seen) >= floor and count_units(seen) >= floor}


def find_cues(asks: list[Episode], floor: int) -> list[list[Episode]]:
    """For each cue, the turns that have it and its step; the surest first."""
    steps = {ask: _steps(ask) for ask in asks}
    totals = Counter(name for names in steps.values() for name in names)
    found = []
    for cue, episodes in index_cues(asks, max(floor, 2)).items():
        best: tuple[float, Cue, list[Episode]] | None = None
        for name, count in Counter(name for episode in episodes for name in steps[episode]).items():
            if count < max(2, _FOLLOWS * len(episodes)):
                continue
            both = [episode for episode in episodes if name in steps[episode]]
            sessions = count_units(both)
            # One long session about one thing is no habit, so its turns count for less.
            score = surprise(count, len(episodes), totals[name], len(asks)) * (sessions / count) ** 0.5
            if sessions >= floor and score >= min(_SURPRISE, len(asks) / 2) and (not best or score > best[0]):
                best = (score, cue, both)
        found += [best] if best else []
    return [episodes for _, _, episodes in sorted(found, key=lambda each: (-each[0], each[1]))[:_MOST]]


def _steps(episode: Episode) -> list[str]:
    names = (name for name in episode.features if name != "edit" and step_specificity(name))
    return list(islice(names, _FEATURES))


def surprise(both: int, first: int, second: int, total: int) -> float:
    """The G statistic of two things seen together, or 0 if that is no more often than by chance."""
    if both * total <= first * second:
        return 0
    cells = (
        (both, first * second),
        (first - both, first * (total - second)),
        (second - both, (total - first) * second),
        (total - first - second + both, (total - first) * (total - second)),
    )
    return 2 * sum(seen * log(seen * total / expected) for seen, expected in cells if seen > 0)
