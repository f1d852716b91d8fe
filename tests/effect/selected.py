"""Generated histories for the proposals that people accept: those that rest on 3 to 5 sessions.

A proposal is made only because its trouble struck, in one of two ways. While skilldash watches, it appears at the third
to fifth strike. On a first run it appears if the 5 to 30 stored sessions happen to hold that many.
"""

import random
from dataclasses import dataclass

from detection.effect.opportunities import Opportunity

EVIDENCE = (3, 4, 5)
RAREST = 0.01


@dataclass(frozen=True)
class Course:
    rate: float | None  # Of the sessions with the occasion. None draws one: those of rate r are as numerous as 1/r².
    left: float = 1  # The share of that rate which remains after the acceptance.
    first_run: bool = False
    evidence: tuple[int, ...] = EVIDENCE


def opportunities(course: Course, *, seed, sessions):
    """Those before the acceptance, and a list for each session since."""
    chance = random.Random(seed)
    rate, struck = _first_run(course, chance) if course.first_run else _watched(course, chance)
    before = [each for n, hit in enumerate(struck) for each in _session(f"a{n}", hit, chance)]
    return before, [_session(f"b{n}", chance.random() < rate * course.left, chance) for n in range(sessions)]


def _rate(course, chance):
    return course.rate or 1 / (1 + chance.random() * (1 / RAREST - 1))


def _watched(course, chance):
    rate, wanted, struck = _rate(course, chance), chance.choice(course.evidence), []
    while sum(struck) < wanted:
        struck.append(chance.random() < rate)
    return rate, struck


def _first_run(course, chance):
    while True:
        rate = _rate(course, chance)
        struck = [chance.random() < rate for _ in range(chance.randint(5, 30))]
        if sum(struck) in course.evidence:
            return rate, struck


def _session(name, struck, chance):
    """One that is struck may be struck in several turns."""
    turns = range(chance.choice((1, 1, 1, 2, 2, 3, 5)))
    hits = [struck and (turn == 0 or chance.random() < 0.4) for turn in turns]
    return [Opportunity(name, f"{name}-{turn}", False, False, hit, False, 10) for turn, hit in enumerate(hits)]
