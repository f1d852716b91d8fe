"""Whether something happens in fewer sessions than it did, by more than chance.

The test is Fisher's exact one, which holds for three sessions as it does for three hundred.

Looking again: while nothing recurs the p-value only falls, so however often the page is opened, a clean run is one
test. Each recurrence begins another, so those get a far smaller allowance.

Selection: a proposal exists because its trouble struck. That alone does little harm, since under no effect the wait for
the next strike is drawn like the waits before it. But rare troubles outnumber common ones, so three strikes are more
often bad luck than the test assumes. Hence under 2% where the aim is 5%. `tests/effect/simulation.py` measures both.
"""

from functools import lru_cache
from math import exp, lgamma
from typing import NamedTuple

from detection.effect.results import FEWEST_SESSIONS

_CLEAN_RUN = 0.018  # Three strikes pass it once the time since is three times the time before: (1/4)³ is 1.6%.
_OTHERWISE = 0.002
_PATIENCE = 60  # Sessions. A verdict that is further off is not worth waiting for.


class Count(NamedTuple):
    struck: int
    sessions: int

    @property
    def spared(self) -> "Count":
        return Count(self.sessions - self.struck, self.sessions)


@lru_cache(maxsize=4096)
def p_value(before: Count, after: Count) -> float:
    """That as few of the strikes would land after."""
    struck = before.struck + after.struck
    every = _log_ways(before.sessions + after.sessions, struck)
    return sum(
        exp(_log_ways(after.sessions, later) + _log_ways(before.sessions, struck - later) - every)
        for later in range(max(0, struck - before.sessions), after.struck + 1)
    )


def has_fallen(before: Count, after: Count) -> bool:
    allowance = _OTHERWISE if after.struck else _CLEAN_RUN
    return after.sessions >= FEWEST_SESSIONS and p_value(before, after) <= allowance


def has_risen(before: Count, after: Count) -> bool:
    return has_fallen(before.spared, after.spared)


def sessions_needed(before: Count, after: Count) -> int | None:
    """How many more must pass without it before it has fallen. None if that is too many to wait for."""
    more = range(_PATIENCE + 1)
    return next((each for each in more if has_fallen(before, Count(after.struck, after.sessions + each))), None)


def _log_ways(count: int, chosen: int) -> float:
    return lgamma(count + 1) - lgamma(chosen + 1) - lgamma(count - chosen + 1)
