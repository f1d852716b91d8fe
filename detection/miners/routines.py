"""Routines: steps that recur together within a turn, with any reads and edits between them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from detection.evidence.actions import action_specificity, actions_of, support
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.roles import Sort, is_command, role_of, sort_of, step_specificity
from detection.patterns import Action, Kind, Pattern
from ingest.steps.programs import TOOLCHAINS

_LONGEST = 10
_KEPT = 30
_USUAL = 0.55  # The share of a routine's sessions from which a further step is part of it,
_OPTIONAL = 0.25  # and from which it is worth naming. Half of that is enough for a variation.

Steps = tuple[str, ...]
Found = dict[Steps, list[Episode]]


def mine(corpus: Corpus) -> Iterator[Pattern]:
    found = _without_subsumed(_sequences(corpus))
    variations = _variations(found)
    known = {(pair, count_units(episodes)) for steps, episodes in found.items() for pair in combinations(steps, 2)}
    found |= {pair: seen for pair, seen in _loose_pairs(corpus).items() if (pair, count_units(seen)) not in known}
    for steps in _worth_keeping(found):
        yield _pattern(corpus, steps, variations.get(steps, set()))


def _worth_keeping(found: Found) -> list[Steps]:
    """One busy routine comes in dozens of orders, which must not crowd out a quieter one."""
    kept: list[Steps] = []
    known: set[str] = set()
    for steps in sorted(found, key=lambda steps: (-_weight(steps, found[steps]), steps)):
        if len(kept) < _KEPT or (len(kept) < 2 * _KEPT and not known.issuperset(steps)):
            kept.append(steps)
            known.update(steps)
    return kept


def _steps(corpus: Corpus, episode: Episode) -> Steps:
    return tuple(name for name in episode.features if _can_be_a_step(corpus, name))


def _can_be_a_step(corpus: Corpus, name: str) -> bool:
    return is_command(name) and step_specificity(name) > 0 and name not in corpus.remedies


def _sequences(corpus: Corpus) -> Found:
    """Grown a step at a time, so that only what recurs is ever extended."""
    found: Found = {}
    starts = [
        (episode, steps, index)
        for episode in corpus.episodes
        for steps in [_steps(corpus, episode)]
        for index in range(len(steps))
    ]
    for length in range(2, _LONGEST + 1):
        places = defaultdict(list)
        for episode, steps, index in starts:
            if index + length <= len(steps):
                places[steps[index : index + length]].append((episode, steps, index))
        starts = []
        for sequence, seen in places.items():
            episodes = [episode for episode, _, _ in seen]
            if count_units(episodes) >= corpus.floor:
                found[sequence] = episodes
                starts += seen
    return found


def _loose_pairs(corpus: Corpus) -> Found:
    """Two steps of which one seldom comes without the other, whatever lies between them."""
    pairs = defaultdict(list)
    for episode in corpus.episodes:
        telling = [name for name in _steps(corpus, episode) if step_specificity(name) > 0.4][:_LONGEST]
        for pair in combinations(telling, 2):
            pairs[pair].append(episode)
    return {
        pair: episodes
        for pair, episodes in pairs.items()
        if count_units(episodes) >= max(corpus.floor, 3)
        if len(episodes) >= _USUAL * max(len(corpus.with_feature[name]) for name in pair)
    }


def _without_subsumed(found: Found) -> Found:
    """Drop a sequence that lies inside a longer one occurring in all of its sessions."""
    sessions = {steps: count_units(episodes) for steps, episodes in found.items()}
    subsumed = {part for steps in found for part in (steps[1:], steps[:-1]) if sessions.get(part) == sessions[steps]}
    return {steps: episodes for steps, episodes in found.items() if steps not in subsumed}


def _variations(found: Found) -> dict[Steps, set[str]]:
    """For each sequence, the one or two further steps of those that have the same ends."""
    by_ends = defaultdict(list)
    for steps in found:
        by_ends[steps[0], steps[-1]].append(steps)
    return {
        steps: {
            name
            for longer in by_ends[steps[0], steps[-1]]
            if 1 <= len(longer) - len(steps) <= 2 and set(steps) < set(longer)
            for name in set(longer) - set(steps)
        }
        for steps in found
    }


def _weight(steps: Steps, episodes: list[Episode]) -> float:
    return count_units(episodes) * sum(map(step_specificity, steps))


def _pattern(corpus: Corpus, steps: Steps, variations: set[str]) -> Pattern:
    """Its evidence is every turn with all of the steps, since their order often varies."""
    rarest = min((corpus.with_feature[name] for name in steps), key=len)
    episodes = [episode for episode in rarest if all(name in episode.features for name in steps)]
    sessions = count_units(episodes)
    further = {
        name: count / sessions
        for name, count in support(episodes).most_common(40)
        if name not in steps and count >= min(3, sessions) and _belongs(corpus, name, episodes, steps)
    }
    usual = [*steps, *(name for name, share in further.items() if share >= max(_USUAL, 3 / sessions))][:_LONGEST]
    optional = [
        name for name in further if name not in usual and further[name] >= _OPTIONAL / (1 + (name in variations))
    ]
    actions = actions_of(episodes, usual, optional[:4])
    key = " → ".join(action.name for action in actions if action.name in steps)
    occurrences = [episode.occurrence(succeeded=_ended_well(episode, steps)) for episode in episodes]
    sorts = {sort_of(name) for name in steps if sort_of(name) != Sort.OTHER or _is_another_tool(corpus, name)}
    two_jobs = sorts >= {Sort.CHECK, Sort.OTHER}
    return Pattern(Kind.ROUTINE, key, occurrences, actions=actions, specificity=_specificity(actions) / (1 + two_jobs))


def _belongs(corpus: Corpus, name: str, episodes: list[Episode], steps: Steps) -> bool:
    """A further step has to be seen mostly with the routine, and be of a sort that the routine has."""
    if not _can_be_a_step(corpus, name) or name in corpus.prescribed:
        return False
    together = sum(name in episode.features for episode in episodes)
    bound = together >= 0.4 * len(corpus.with_feature[name]) or together >= 0.75 * len(episodes)
    sorts = set(map(sort_of, steps))
    if sort_of(name) == Sort.OTHER and Sort.OTHER not in sorts and _is_another_tool(corpus, name):
        return False
    return bound and sort_of(name) in (sorts | {Sort.OTHER} if Sort.CHECK in sorts else sorts)


def _is_another_tool(corpus: Corpus, name: str) -> bool:
    """A program used for several things, such as an issue tracker's, has a routine of its own."""
    program = name.split()[0]
    return program not in TOOLCHAINS and sum(other.startswith(f"{program} ") for other in corpus.with_feature) >= 3


def _ended_well(episode: Episode, steps: Steps) -> bool:
    last = {run.name: run for run in episode.runs}
    return not any(last[name].call.failed for name in steps)


def _specificity(actions: list[Action]) -> float:
    known = sorted((action_specificity(action) for action in actions if not action.optional), reverse=True)
    only_reads = all(role_of(action.name).slug.startswith(("view-", "read-", "fetch-")) for action in actions)
    # Anything at all is followed by a commit, so one telling step makes no routine.
    return min(1, 0.5 * known[0] + 0.35 * known[1] + 0.15 * sum(known[2:])) * (
        1 if known[1] > 0.4 and not only_reads else 0.5
    )
