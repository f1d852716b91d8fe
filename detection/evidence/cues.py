"""Cues: a word or a pair of words after which the agent takes a step that it seldom takes otherwise."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, takewhile
from math import log

from detection.evidence.corpus import TEST_EDIT, Episode, count_units
from detection.evidence.roles import BUILT, role_of, step_specificity
from detection.evidence.words import JOB_TERMS

_TERMS = 14  # A request is made near the start of a message.
_REACH = 5  # How far apart the words of a pair may be.
_FEATURES = 16
_FOLLOWS = 0.5
_SURPRISE = 18  # The G statistic. Many thousands of pairs are tried, and chance alone reaches 15.
_SURPRISE_OF_A_JOB = 12  # Far fewer pairs hold a verb such as "review" or "release".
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
        for name, count in Counter(name for episode in episodes for name in steps[episode]).items():
            follows, explains = count / len(episodes), count / totals[name]
            if topics.issuperset(cue) and not name.startswith("write "):
                continue
            if count >= 2 and (follows >= _FOLLOWS or (follows >= _FOLLOWS / 2 and explains >= _FOLLOWS)):
                both = [episode for episode in episodes if name in steps[episode]]
                sessions = count_units(both)
                # One long session about one thing is no habit, so its turns count for less.
                score = surprise(count, len(episodes), totals[name], len(asks)) * (sessions / count) ** 0.5
                scored += [(score, name, both)] if sessions >= floor else []
        scored.sort(key=lambda each: (-each[0], each[1]))
        needed = _SURPRISE_OF_A_JOB if JOB_TERMS.intersection(cue) else _SURPRISE
        if scored and scored[0][0] >= min(needed, len(asks) / 2):
            found.append((sum(score for score, _, _ in scored[:2]), cue, scored[0][2]))
    return [episodes for _, _, episodes in sorted(found, key=lambda each: (-each[0], each[1]))[:_MOST]]


def find_openings(asks: list[Episode], floor: int) -> list[list[Episode]]:
    """Turns that begin with the same unusual step, which shows one request even where no word is shared."""
    groups = defaultdict(list)
    for ask in asks:
        before_editing = takewhile(lambda name: name != "edit", ask.features)
        opening = [name for name in before_editing if step_specificity(name) > 0.3][:3]
        if len(ask.words) > 1 and not (opening and role_of(opening[0]).check):
            for job in dict.fromkeys(_job(name) for name in opening if _can_tell(name)):
                groups[job].append(ask)
    found = [episodes for job, episodes in groups.items() if not job.startswith(("delegate", BUILT))]
    return sorted((episodes for episodes in found if count_units(episodes) >= max(floor, 3)), key=len)


def _steps(episode: Episode) -> list[str]:
    return list(islice(dict.fromkeys(map(_job, filter(_can_tell, episode.features))), _FEATURES))


def _can_tell(name: str) -> bool:
    """Edits and checks follow any request."""
    return name not in ("edit", TEST_EDIT) and step_specificity(name) > 0 and not role_of(name).check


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
