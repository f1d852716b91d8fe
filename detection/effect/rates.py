"""One measure, before and after: how often something happened, or how many calls a job took."""

from collections.abc import Callable

from detection.effect import intervals
from detection.effect.chance import has_fallen, has_risen
from detection.effect.opportunities import Opportunity, Period, by_session, count_of
from detection.effect.results import FEWEST_BEFORE, FEWEST_SESSIONS, Interval, Measure, Side

PLENTY = 10  # Sessions. With fewer, an interval over turns is too rough to decide by.
_WIDER = 1.15  # Looked at after every session, the plain interval made false claims in 5% of long histories.
_SMALLEST_RATIO = 1.2  # Loading a skill can cost a call or two by itself.


def rates(
    before: Period, after: Period, hit: Callable[[Opportunity], int], *, better: int, decides: bool = True
) -> Measure:
    """Sessions decide. Turns do too once there are plenty, since a long session can have one hit where it had ten."""
    periods = by_session(before, hit), by_session(after, hit)
    alike, freedom = intervals.correlation(*periods), max(FEWEST_SESSIONS, sum(map(len, periods)) - 2)
    earlier, later = (_side(each, intervals.rate(each, alike, freedom) if each else None) for each in periods)
    if not earlier.estimate or not later.estimate or later.sessions < FEWEST_SESSIONS:
        return Measure(earlier, later, decides=decides)
    change, counts = intervals.difference(earlier.estimate, later.estimate), list(map(count_of, periods))
    trend = has_risen(*counts) - has_fallen(*counts)
    if not trend and min(earlier.sessions, later.sessions, max(earlier.struck, later.struck)) >= PLENTY:
        low, high = (change.value + _WIDER * (end - change.value) for end in (change.low, change.high))
        trend = (low > 0) - (high < 0)
    return Measure(earlier, later, change, better * trend, decides)


def calls(before: Period, after: Period, *, decides: bool) -> Measure:
    periods = [by_session(period, lambda each: each.calls) for period in (before, after)]
    earlier, later = (_side(each, intervals.typical(each) if each else None) for each in periods)
    if earlier.sessions < FEWEST_BEFORE or later.sessions < FEWEST_SESSIONS:
        return Measure(earlier, later, decides=decides)
    change = intervals.ratio(*periods)
    fewer = change.high < 1 and change.value < 1 / _SMALLEST_RATIO
    more = change.low > 1 and change.value > _SMALLEST_RATIO
    return Measure(earlier, later, change, fewer - more, decides)


def _side(clusters: intervals.Clusters, estimate: Interval | None) -> Side:
    return Side(estimate, sum(map(len, clusters)), len(clusters), sum(map(sum, clusters)), sum(map(any, clusters)))
