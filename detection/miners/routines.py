"""Routines: steps that recur together within a turn, with any reads and edits between them."""

from collections import defaultdict
from collections.abc import Iterator

from detection.evidence.actions import action_specificity, actions_of, support
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.roles import role_of, step_specificity
from detection.patterns import Action, Kind, Pattern

_LONGEST = 10
_KEPT = 60
_OPTIONAL = 0.25  # The share of a routine's sessions from which a further step is worth naming.

Steps = tuple[str, ...]
Found = dict[Steps, list[Episode]]


def mine(corpus: Corpus) -> Iterator[Pattern]:
    found = _without_subsumed(_sequences(corpus))
    variations = _variations(found)
    for steps in sorted(found, key=lambda steps: (-_weight(steps, found[steps]), steps))[:_KEPT]:
        yield _pattern(corpus, steps, variations[steps])


def _steps(episode: Episode) -> Steps:
    names = (name for name in episode.features if not name.startswith(("edit", "write ", "delegate ")))
    return tuple(name for name in names if step_specificity(name))


def _sequences(corpus: Corpus) -> Found:
    """Grown a step at a time, so that only what recurs is ever extended."""
    found: Found = {}
    starts = [
        (episode, steps, index)
        for episode in corpus.episodes
        for steps in [_steps(episode)]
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
    sessions, seen = count_units(episodes), support(episodes)
    checks_only = all(role_of(name).check for name in steps)
    optional = [
        name
        for name, count in seen.most_common()
        if name not in steps and count >= 2 and _belongs(corpus, name, episodes, checks_only)
        if count >= sessions * (_OPTIONAL / 2 if name in variations else _OPTIONAL)
    ][:3]
    actions = actions_of(episodes, steps, optional)
    key = " → ".join(action.name for action in actions if not action.optional)
    occurrences = [episode.occurrence(succeeded=_ended_well(episode, steps)) for episode in episodes]
    return Pattern(Kind.ROUTINE, key, occurrences, actions=actions, specificity=_specificity(actions))


def _belongs(corpus: Corpus, name: str, episodes: list[Episode], checks_only: bool) -> bool:
    """A further step has to be seen mostly with the routine. Committing is no part of checking."""
    if name.startswith(("edit", "write ", "delegate ")) or not step_specificity(name):
        return False
    together = sum(name in episode.features for episode in episodes) / len(corpus.with_feature[name])
    return together >= 0.4 and (role_of(name).check or not checks_only)


def _ended_well(episode: Episode, steps: Steps) -> bool:
    last = {run.name: run for run in episode.runs}
    return not any(last[name].call.failed for name in steps)


def _specificity(actions: list[Action]) -> float:
    known = sorted((action_specificity(action) for action in actions if not action.optional), reverse=True)
    return min(1, 0.5 * known[0] + 0.3 * known[1] + 0.2 * sum(known[2:]))
