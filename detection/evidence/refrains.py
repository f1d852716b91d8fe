"""Instructions that say the same, in whatever words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from detection.evidence.clustering import cluster
from detection.evidence.corpus import Corpus, count_units
from detection.evidence.instructions import Form, Instruction, placed_sides, sides_of
from ingest.text import lexicon

_ALIKE = 0.55
_REMINDER = 5  # Terms.
_SHARED = 0.6  # The share of a group's sessions that must use a term for it to be the group's.
Group = list[Instruction]


def reminders(group: Group, corpus: Corpus) -> Iterator[Instruction]:
    """Once "use pnpm, not npm" has been said in full, any short objection that asks for pnpm says it again."""
    first, known = group[0], {each.episode for each in group}
    right, wrong = map(re.escape, sides_of(first.text) or ("", ""))
    wanted = re.compile(rf"(?i)\b(?:use|using|is an?|it's) `?{right}\b")
    opposed = re.compile(rf"(?i)(?:\bnot|n't|never|stop)(?: us\w+)? `?{right}\b|\buse `?{wrong}\b")
    for ask in corpus.asks:
        words = ask.turn.own_words
        short = ask.previous and ask not in known and len(ask.words) <= _REMINDER and not words.endswith("?")
        if short and wanted.search(words) and not opposed.search(words):
            yield replace(first, episode=ask)


def groups_of(said: Group) -> list[Group]:
    """A means or a contrast is known by its names, and the rest by their words. What is alone is a group of one."""
    by_name: dict[object, Group] = defaultdict(list)
    for each in said:
        by_name[each.terms if each.form == Form.MEANS else sides_of(each.text) or placed_sides(each.text)].append(each)
    worded = by_name.pop(None, [])
    groups = []
    for forbidding in (False, True):
        pool = [each for each in worded if (each.forbids or bool(lexicon.CONTRAST.search(each.text))) == forbidding]
        found = cluster([(1, [sorted(each.terms) for each in pool])], _ALIKE, 2)
        alone = set(range(len(pool))).difference(*found)
        groups += [part for indexes in found for part in _tightened([pool[index] for index in indexes])]
        groups += [[pool[index]] for index in sorted(alone)]
    return [*by_name.values(), *(part for group in groups for part in _by_wording(group))]


def _by_wording(group: Group) -> list[Group]:
    """Two lasting instructions that each have a word of their own say two things, or the later replaces the earlier."""
    if len(group) == 2 and all(each.form == Form.LASTING for each in group):
        one, other = (each.terms for each in group)
        return [[each] for each in group] if one - other and other - one else [group]
    return [group]


def _tightened(group: Group) -> Iterator[Group]:
    """DBSCAN chains one clause to the next. A rule needs words that they all have, so the commonest pair splits it."""
    while group:
        pairs = _sessions_with(group, lambda each: combinations(sorted(each.terms)[:12], min(2, len(each.terms))))
        core = set(max((count, len(pair), pair) for pair, count in pairs.items())[2])
        yield [each for each in group if core <= each.terms]
        group = [each for each in group if not core <= each.terms]


def _sessions_with(
    group: Group, things: Callable[[Instruction], Iterable[tuple[str, ...]]]
) -> Counter[tuple[str, ...]]:
    return Counter(thing for _, thing in {(each.episode.unit, thing) for each in group for thing in things(each)})


def shared_terms(group: Group) -> list[str]:
    counts = _sessions_with(group, lambda each: ((term,) for term in each.terms))
    return sorted(term for (term,), count in counts.items() if count >= _SHARED * count_units(e.episode for e in group))
