"""Cues: a word or a pair of words after which the agent takes a step that it seldom takes otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from math import log

from detection.evidence.corpus import TEST_EDIT, Episode, count_units
from detection.evidence.roles import BUILT, SPECIFIC, is_command, role_of, step_specificity, step_terms
from ingest.text.terms import JOB_TERMS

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


def find_cues(asks: list[Episode], topics: set[str], floor: int) -> list[list[Episode]]:
    """For each cue, the turns that have it and its step; the surest first."""
    steps = {ask: _steps(ask) for ask in asks}
    totals = Counter(name for names in steps.values() for name in names)
    found = []
    for cue, episodes in index_cues(asks, max(floor, 2)).items():
        scored = []
        for name, count in Counter(chain.from_iterable(map(steps.__getitem__, episodes))).items():
            if count >= 2 and _can_prompt(cue, name, topics) and _follows(count, len(episodes), totals[name]):
                both = [episode for episode in episodes if name in steps[episode]]
                sessions = count_units(both)
                # One long session about one thing is no habit, so its turns count for less.
                score = surprise(count, len(episodes), totals[name], len(asks)) * (sessions / count) ** 0.5
                scored += [(score, name, both)] if sessions >= floor else []
        scored.sort(key=lambda each: (-each[0], each[1]))
        if sure := [both for score, name, both in scored if score >= min(_needed(cue, name), len(asks) / 2)]:
            found.append((sum(score for score, _, _ in scored[:2]), cue, sure[0]))
    return [episodes for _, _, episodes in sorted(found, key=lambda each: (-each[0], each[1]))[:_MOST]]


def _can_prompt(cue: Cue, name: str, topics: set[str]) -> bool:
    """What a turn is about can call for a new file of some kind, but for no command. Any turn may read a diff."""
    if name == "git diff":
        return not JOB_TERMS.isdisjoint(cue)
    return name.startswith("write ") or not topics.issuperset(cue) or not step_terms(name).isdisjoint(cue)


def _follows(both: int, cued: int, stepped: int) -> bool:
    return both >= _FOLLOWS * cued or (both >= _FOLLOWS / 2 * cued and both >= _FOLLOWS * stepped)


def _needed(cue: Cue, name: str) -> float:
    """The fewer pairs of its sort there are to try, the less surprise it takes to rule out chance."""
    if is_command(name) and step_terms(name).issuperset(cue):
        return _SURPRISE / 3
    return _SURPRISE if JOB_TERMS.isdisjoint(cue) else _SURPRISE * 2 / 3


def find_openings(asks: list[Episode], floor: int) -> list[list[Episode]]:
    """Turns that begin with the same unusual step, which shows one request even where no word is shared."""
    groups = defaultdict(list)
    for ask in asks:
        before_editing = takewhile(lambda name: name != "edit", ask.features)
        opening = [name for name in before_editing if step_specificity(name) > SPECIFIC][:3]
        if len(ask.words) > 1 and not (opening and role_of(opening[0]).check):
            for job in dict.fromkeys(_job(name) for name in opening if _can_tell(name)):
                groups[job].append(ask)
    found = [episodes for job, episodes in groups.items() if not job.startswith(("delegate", BUILT))]
    return sorted((episodes for episodes in found if count_units(episodes) >= max(floor, 3)), key=len)


def _steps(episode: Episode) -> list[str]:
    return list(islice(dict.fromkeys(map(_job, filter(_can_tell, episode.features))), _FEATURES))


def _can_tell(name: str) -> bool:
    """Edits and checks follow any request."""
    working = name not in ("edit", TEST_EDIT) and step_specificity(name) > 0
    return name == "git diff" or (working and not role_of(name).check)


def _job(name: str) -> str:
    """`gh pr checks` and `gh run view` are two ways to the same end."""
    return role_of(name).slug if name.startswith(("gh ", "glab ")) and role_of(name).slug else name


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
