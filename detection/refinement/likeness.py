"""Which corrections are one lesson: a logistic regression on each pair, and then average linkage."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import combinations
from statistics import fmean

from detection.refinement.document.commands import step_name
from detection.refinement.occasions import Sign
from detection.refinement.readings import SHORT, Reading
from detection.refinement.weights import Cues, score
from ingest.text.notions import ASKING

_RECURS = re.compile(r"(?i)\b(?:again|always|never|every|stop|keep|quit|next time|how many times|we (?:do|use))")
_CROWD = 12  # Among more messages than this, only those that share a word or an answer are compared.
_SURE = 6.0  # Log odds, for two that the user has joined.
_EVEN_AT = 12  # Messages, among which a pair needs even odds. Among more, more are alike by chance.


def groups_of(readings: Sequence[Reading]) -> list[list[Reading]]:
    """What the user has called one lesson stays together, and draws in whatever is like it."""
    groups = {at: [each] for at, each in enumerate(readings)}
    needed = 1.25 * math.log(max(1, len(readings) - 2) / (_EVEN_AT - 2))
    pairs = combinations(enumerate(readings), 2)
    links = {(a, b): odds(one, other) for (a, one), (b, other) in pairs if len(groups) <= _CROWD or _meet(one, other)}
    while links:
        (kept, gone), best = max(links.items(), key=lambda link: (_are_joined(*map(groups.get, link[0])), link[1]))
        if best < needed and not _are_joined(groups[kept], groups[gone]):
            break
        for at in groups.keys() - {kept, gone}:
            one, other = ((min(at, each), max(at, each)) for each in (kept, gone))
            if one in links or other in links:
                sizes = (len(groups[kept]), len(groups[gone]))
                links[one] = fmean((links.get(one, -_SURE), links.pop(other, -_SURE)), sizes)
        del links[kept, gone]
        groups[kept] += groups.pop(gone)
    return list(groups.values())


def _are_joined(*groups: list[Reading] | None) -> bool:
    one, other = ({each.occasion.lesson for each in group or ()} for group in groups)
    return bool(one & other - {""})


def _meet(one: Reading, other: Reading) -> bool:
    return bool(one.terms & other.terms or one.new_words & other.new_words or one.occasion.lesson)


def odds(one: Reading, other: Reading) -> float:
    """The log odds that they are one lesson."""
    if one.occasion.lesson and other.occasion.lesson:
        return _SURE if one.occasion.lesson == other.occasion.lesson else -9 * _SURE
    # The fitted messages are all short. A long one has something in common with anything.
    length = max(len(one.text), len(other.text)) > SHORT
    return min(_SURE, score("likeness", cues_of(one, other)) - length * 4 * (1 - _overlap(one.terms, other.terms)))


def cohesion(readings: Sequence[Reading], needed: int) -> float:
    """How surely enough of them are one lesson: the odds of the last that is needed, against those before it."""
    means = (sorted((odds(one, other) for other in readings if other is not one), reverse=True) for one in readings)
    return sorted((fmean(each[: needed - 1]) for each in means), reverse=True)[needed - 1]


def cues_of(one: Reading, other: Reading) -> Cues:
    spread, pair = one.skill.spread, (one, other)
    shared = (one.terms & other.terms) - one.notions
    own = shared & spread.keys()
    both = [(pull, other.aims[each]) for each, pull in one.aims.items() if each in other.aims]
    size = math.prod(math.hypot(*each.aims.values()) for each in pair)
    return {
        "bias": 1,
        "words of their own": min(2, len(shared - own)),
        "words of the skill": min(2, sum(1 / spread[term] for term in sorted(own))),
        "share of words": _overlap(one.terms, other.terms),
        "no word": not shared,
        "notions": min(2, len(one.notions & other.notions)),
        "both ask": ASKING in one.notions & other.notions,
        "one asks": ASKING in one.notions ^ other.notions,
        "both timed": all(each.is_timed for each in pair),
        "reject the same": bool(one.said.rejected & other.said.rejected),
        "one passage": min(1.5, max(map(min, both), default=0)),
        "like passages": sum(a * b for a, b in both) / size if size else 0,
        "new words": min(2, len(one.new_words & other.new_words)),
        "share of new words": _overlap(one.new_words, other.new_words),
        "other new words": bool(one.new_words and other.new_words) and not one.new_words & other.new_words,
        "new steps": bool(one.new_steps & other.new_steps),
        "varied the same": bool(one.varied & other.varied),
        "names what the other ran": bool(one.terms & other.done) + bool(other.terms & one.done),
        "like answers": _overlap(set(map(step_name, one.then)), set(map(step_name, other.then))),
        "same steps again": _overlap(one.places_again.keys(), other.places_again.keys()),
        "nothing new run": not one.fresh and not other.fresh,
        "one ran nothing new": bool(one.fresh) != bool(other.fresh),
        "both repaired": bool(one.repairs and other.repairs),
        "same passage first": bool(both)
        and max(one.aims, key=one.aims.__getitem__) is max(other.aims, key=other.aims.__getitem__),
        "both ban": all(each.said.rejected for each in pair),
        "meant to last": sum(bool(_RECURS.search(each.text)) for each in pair),
        "came as far": bool(set(one.last) & set(other.last)),
        "objections": sum(each.objects for each in pair) / 2,
        "corrections": sum(each.occasion.sign == Sign.CORRECTION for each in pair) / 2,
        "assent": any(each.assents for each in pair),
    }


def _overlap(one: Collection[object], other: Collection[object]) -> float:
    return len(set(one) & set(other)) / max(1, len({*one, *other}))
