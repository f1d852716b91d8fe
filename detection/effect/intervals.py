"""Intervals for observations that come in clusters: the turns of one session resemble each other."""

from collections.abc import Sequence
from math import exp, hypot, log, sqrt
from statistics import fmean

from scipy.special import stdtrit

from detection.effect.results import LEVEL, Interval

Clusters = Sequence[Sequence[int]]  # For each session, one value for each of its opportunities.

_QUANTILE = (1 + LEVEL) / 2


def correlation(*periods: Clusters) -> float:
    """How alike one session's outcomes are, from 0 to 1: the most that any period shows, and 1 if none can tell."""
    estimates = [found for clusters in periods if (found := _correlation(clusters)) is not None]
    return min(1, max(0, max(estimates, default=1)))


def _correlation(clusters: Clusters) -> float | None:
    """From how far the spread between sessions exceeds that of independent turns."""
    count = sum(map(len, clusters))
    if len(clusters) < 2 or count == len(clusters) or not 0 < (share := sum(map(sum, clusters)) / count) < 1:
        return None
    spread = sum((sum(each) - share * len(each)) ** 2 for each in clusters) * len(clusters) / (len(clusters) - 1)
    return (spread / (count * share * (1 - share)) - 1) / (_usual_size(clusters) - 1)


def _usual_size(clusters: Clusters) -> float:
    return sum(len(each) ** 2 for each in clusters) / sum(map(len, clusters))


def rate(clusters: Clusters, alike: float, freedom: float) -> Interval:
    """Wilson's interval, on the number of independent turns that the clusters are worth.

    `alike` is itself an estimate, from `freedom` + 2 sessions, which Student's t allows for.
    """
    count = sum(map(len, clusters))
    share, worth = sum(map(sum, clusters)) / count, count / (1 + (_usual_size(clusters) - 1) * alike)
    reach = _t(freedom)
    shrink = 1 + reach**2 / worth
    centre = (share + reach**2 / (2 * worth)) / shrink
    margin = reach * sqrt(share * (1 - share) / worth + reach**2 / (4 * worth**2)) / shrink
    return Interval(share, max(0, centre - margin), min(1, centre + margin))


def difference(before: Interval, after: Interval) -> Interval:
    """Newcombe's combination of two Wilson intervals."""
    change = after.value - before.value
    below = hypot(after.value - after.low, before.high - before.value)
    above = hypot(after.high - after.value, before.value - before.low)
    return Interval(change, change - below, change + above)


def typical(clusters: Clusters) -> Interval:
    """The geometric mean, with each session counted once: one marathon cannot move it far."""
    logs = _log_means(clusters)
    margin = _t(len(logs) - 1) * sqrt(_variance(logs) / len(logs)) if len(logs) > 1 else 0
    return _around(fmean(logs), margin)


def ratio(before: Clusters, after: Clusters) -> Interval:
    """Student's interval for the ratio of two geometric means. Each period needs two sessions.

    Three sessions can look alike by chance, so neither period is taken to vary less than both together.
    """
    periods = _log_means(before), _log_means(after)
    freedom = sum(map(len, periods)) - 2
    pooled = sum(_variance(logs) * (len(logs) - 1) for logs in periods) / freedom
    margin = _t(freedom) * sqrt(sum(max(pooled, _variance(logs)) / len(logs) for logs in periods))
    return _around(fmean(periods[1]) - fmean(periods[0]), margin)


def _log_means(clusters: Clusters) -> list[float]:
    return [fmean(log(max(1, value)) for value in each) for each in clusters]


def _variance(values: Sequence[float]) -> float:
    """`statistics.variance` works in exact fractions, which is slow."""
    mean = fmean(values)
    return sum((each - mean) ** 2 for each in values) / (len(values) - 1)


def _t(freedom: float) -> float:
    return float(stdtrit(freedom, _QUANTILE))


def _around(centre: float, margin: float) -> Interval:
    return Interval(exp(centre), exp(centre - margin), exp(centre + margin))
