"""From opportunities to a verdict."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec import structs

from detection.effect import intervals
from detection.effect.results import (
    FEWEST_SESSIONS,
    SETTLED_SESSIONS,
    Comparison,
    Interval,
    Measure,
    Side,
    Trouble,
    Verdict,
)

_SMALLEST_RATIO = 1.2  # Loading a skill can cost a call or two by itself.
_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Opportunity:
    """A turn that matches the pattern, together with the turns that it took to put it right."""

    family: str
    turn_uuid: str
    loaded: bool
    chosen: bool  # It loaded without being typed.
    troubled: bool
    corrected: bool
    calls: int


@dataclass(frozen=True)
class Question:
    """What is asked of one proposal."""

    troubles: list[Trouble]
    can_miss: bool = False  # It is a skill, and an opportunity can pass without it.
    about_loading: bool = False  # It is meant to make the model choose the skill.
    same_job: bool = False  # The opportunities ask for the same thing, so their calls and corrections compare.


Period = Sequence[Opportunity]  # Oldest first.


def compare(before: Period, after: Period, question: Question) -> Comparison:
    recurrence = _recurrence(before, after, question) if question.troubles else None
    corrections = _rates(before, after, lambda each: each.corrected, better=-1, decides=question.same_job)
    calls = _calls(before, after, decides=question.same_job)
    loading = _loading(before, after, question) if question.can_miss else None
    never_loaded = question.can_miss and not any(each.loaded for each in after)
    return Comparison(
        _verdict([each for each in (recurrence, corrections, calls, loading) if each], calls, never_loaded),
        question.troubles,
        recurrence,
        corrections,
        calls,
        loading,
        missed_turns=_latest([each for each in after if question.can_miss and not each.loaded]),
        troubled_turns=_latest([each for each in after if each.troubled or (each.corrected and question.same_job)]),
    )


def _recurrence(before: Period, after: Period, question: Question) -> Measure:
    earlier = _without_last_straw(before, lambda each: each.troubled)
    found = _rates(earlier, after, lambda each: each.troubled, better=-1)
    # Files form a group because they had changed together, so the time before is bound to look good.
    flattered = question.troubles == [Trouble.FORGOTTEN_FILE] and found.direction < 0
    return structs.replace(found, decides=not flattered)


def _loading(before: Period, after: Period, question: Question) -> Measure:
    if question.about_loading:
        earlier = _without_last_straw(before, lambda each: not each.chosen)
        return _rates(earlier, after, lambda each: each.chosen, better=1)
    return _rates([], after, lambda each: each.loaded, better=1, decides=False)  # It did not exist before.


def _without_last_straw(before: Period, went_wrong: Callable[[Opportunity], bool]) -> Period:
    """A proposal appears just after its trouble has struck again, which makes the time before it look worse."""
    last = next((each.family for each in reversed(before) if went_wrong(each)), None)
    return [each for each in before if each.family != last]


def _rates(
    before: Period, after: Period, hit: Callable[[Opportunity], int], *, better: int, decides: bool = True
) -> Measure:
    periods = _by_session(before, hit), _by_session(after, hit)
    alike, freedom = intervals.correlation(*periods), max(FEWEST_SESSIONS, sum(map(len, periods)) - 2)
    earlier, later = (_side(each, intervals.rate(each, alike, freedom) if each else None) for each in periods)
    if not earlier.estimate or not later.estimate or min(map(len, periods)) < FEWEST_SESSIONS:
        return Measure(earlier, later, decides=decides)
    change = intervals.difference(earlier.estimate, later.estimate)
    return Measure(earlier, later, change, better * ((change.low > 0) - (change.high < 0)), decides)


def _calls(before: Period, after: Period, *, decides: bool) -> Measure:
    periods = [_by_session(period, lambda each: each.calls) for period in (before, after)]
    earlier, later = (_side(each, intervals.typical(each) if each else None) for each in periods)
    if min(map(len, periods)) < FEWEST_SESSIONS:
        return Measure(earlier, later, decides=decides)
    change = intervals.ratio(*periods)
    fewer = change.high < 1 and change.value < 1 / _SMALLEST_RATIO
    more = change.low > 1 and change.value > _SMALLEST_RATIO
    return Measure(earlier, later, change, fewer - more, decides)


def _by_session(period: Period, value: Callable[[Opportunity], int]) -> list[list[int]]:
    sessions = defaultdict(list)
    for each in period:
        sessions[each.family].append(int(value(each)))
    return list(sessions.values())


def _side(clusters: intervals.Clusters, estimate: Interval | None) -> Side:
    return Side(estimate, sum(map(len, clusters)), len(clusters), sum(map(sum, clusters)))


def _verdict(measures: list[Measure], calls: Measure, never_loaded: bool) -> Verdict:
    """A skill that has not loaded is given neither credit nor blame."""
    if never_loaded:
        return Verdict.NEVER_LOADS if calls.after.sessions >= FEWEST_SESSIONS else Verdict.TOO_EARLY
    directions = {each.direction for each in measures if each.decides}
    if -1 in directions:
        return Verdict.MIXED if 1 in directions else Verdict.WORSE
    if 1 in directions:
        return Verdict.HELPED
    settled = min(calls.before.sessions, calls.after.sessions) >= SETTLED_SESSIONS
    # The time before cannot grow. Once there is far more after it, waiting would teach no more.
    exhausted = calls.before.sessions >= FEWEST_SESSIONS and calls.after.sessions >= 2 * SETTLED_SESSIONS
    return Verdict.NO_CHANGE if settled or exhausted else Verdict.TOO_EARLY


def _latest(opportunities: Period) -> list[str]:
    return [each.turn_uuid for each in reversed(opportunities) if each.turn_uuid][:_EXAMPLES]
