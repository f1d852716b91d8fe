"""Pairs and groups of skills that activate in the same sessions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from ingest.clock import DAY
from ingest.config import Config

LARGEST_GROUP = 5
_COMMONEST = 500  # Groups of each size. Skills that always load together have more subsets than can be listed.


@dataclass(frozen=True)
class Sitting:
    """A session, or a family of forks, in which skills were used."""

    session_ids: tuple[str, ...]
    first_used: dict[str, int]  # When each skill first activated.


@dataclass(frozen=True)
class Group:
    skills: tuple[str, ...]  # By name.
    sittings: tuple[Sitting, ...]  # Those with all of them.

    @property
    def count(self) -> int:
        return len(self.sittings)

    @property
    def times(self) -> list[int]:
        return sorted(max(sitting.first_used[skill] for skill in self.skills) for sitting in self.sittings)

    @property
    def span_days(self) -> int:
        times = self.times
        return (times[-1] - times[0]) // DAY

    def passes(self, config: Config) -> bool:
        return self.count >= config.coactivation_sessions and self.span_days >= config.coactivation_days

    def order(self) -> tuple[tuple[str, ...], int]:
        """The commonest order of first use, and how many sittings had it."""
        orders = Counter(tuple(sorted(self.skills, key=each.first_used.__getitem__)) for each in self.sittings)
        return orders.most_common(1)[0]


@dataclass(frozen=True)
class Coactivation:
    uses: Counter[str]  # Sittings for each skill.
    pairs: list[Group]  # The commonest first.
    groups: list[Group]  # Those that deserve an agent.
    everywhere: list[str]  # Skills that accompany unrelated work.


def coactivation(sittings: Sequence[Sitting], config: Config) -> Coactivation:
    uses = Counter(skill for sitting in sittings for skill in sitting.first_used)
    together: dict[tuple[str, ...], list[Sitting]] = defaultdict(list)
    for sitting in sittings:
        for pair in combinations(sorted(sitting.first_used), 2):
            together[pair].append(sitting)
    pairs = [
        Group(pair, tuple(met)) for pair, met in sorted(together.items(), key=lambda each: (-len(each[1]), each[0]))
    ]
    linked = [pair for pair in pairs if pair.passes(config)]
    everywhere = [skill for skill in sorted(uses) if _is_everywhere(skill, uses[skill], len(sittings), linked)]

    def belongs(group: Group) -> bool:
        return all(skill not in everywhere or group.count * 2 > uses[skill] for skill in group.skills)

    return Coactivation(uses, pairs, _distinct(list(filter(belongs, _grown(linked, config)))), everywhere)


def _is_everywhere(skill: str, uses: int, sittings: int, linked: list[Group]) -> bool:
    """In most sessions, and linked to several skills of which most have nothing to do with each other."""
    links = {pair.skills for pair in linked}
    partners = sorted(other for pair in links if skill in pair for other in pair if other != skill)
    unrelated = sum(pair not in links for pair in combinations(partners, 2))
    return uses * 2 > sittings and unrelated >= 2


def _grown(linked: list[Group], config: Config) -> list[Group]:
    """Every set that passes the threshold as a whole. Links alone would chain skills that never meet."""
    found, level = list(linked), linked
    for _ in range(LARGEST_GROUP - 2):
        larger = (each for group in level for each in _larger(group, config))
        level = sorted(larger, key=lambda each: -each.count)[:_COMMONEST]
        found += level
    return found


def _larger(group: Group, config: Config) -> list[Group]:
    also: dict[str, list[Sitting]] = defaultdict(list)
    for sitting in group.sittings:
        for skill in sitting.first_used:
            if skill > group.skills[-1]:
                also[skill].append(sitting)
    larger = (Group((*group.skills, skill), tuple(met)) for skill, met in sorted(also.items()))
    return [each for each in larger if each.passes(config)]


def _distinct(groups: list[Group]) -> list[Group]:
    """A further skill must come along often enough to pay for its place. No two groups share a pair."""
    chosen: list[Group] = []
    ranked = sorted(groups, key=lambda each: (-each.count * (len(each.skills) - 1), -len(each.skills), each.skills))
    for group in ranked:
        if all(len(set(group.skills) & set(other.skills)) < 2 for other in chosen):
            chosen.append(group)
    return chosen
