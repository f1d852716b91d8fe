"""Whether the trouble that a proposal aims at has gone, and whether the proposal can be given the credit."""

from dataclasses import dataclass

from msgspec import structs

from detection.effect.chance import Count, has_fallen, p_value, sessions_needed
from detection.effect.opportunities import Opportunity, Period, Question, by_session, count_of
from detection.effect.rates import PLENTY, rates
from detection.effect.results import Doubt, Measure, Trouble

_ALREADY_OVER = 0.05  # A trouble that goes on ends with so long a lull this seldom.


@dataclass(frozen=True)
class Recurrence:
    measure: Measure
    doubt: Doubt | None
    needed: int  # Further sessions without it that would show that it has gone; 0 unless that is worth waiting for.


def recurrence(before: Period, after: Period, question: Question) -> Recurrence:
    before, after = ([each for each in period if each.judged] for period in (before, after))
    measure = rates(before, after, _troubled, better=-1)
    unproven = structs.replace(measure, direction=0)
    if measure.direction < 0 and _was_rising(before, after):
        return Recurrence(unproven, Doubt.ALREADY_RISING, 0)
    if measure.direction < 0:
        # Files form a group because they had changed together, so the time before is bound to look good.
        return Recurrence(structs.replace(measure, decides=question.troubles != [Trouble.FORGOTTEN_FILE]), None, 0)
    related = [each for each in before if each.on_topic], [each for each in after if each.on_topic]
    if _was_over(related[0]):
        return Recurrence(unproven, Doubt.ALREADY_OVER, 0)
    earlier, later = _counts(before, after, question.recall)
    if measure.direction > 0 and (measure.before.struck >= PLENTY or has_fallen(earlier, later)):
        if rates(*related, _troubled, better=-1).direction > 0:
            return Recurrence(measure, None, 0)
        return Recurrence(unproven, Doubt.OTHER_WORK, _wait(*_counts(*related, question.recall)))
    if sessions_needed(earlier, Count(0, 0)) is None:
        return Recurrence(unproven, Doubt.TOO_RARE, _wait(earlier, later))
    return Recurrence(unproven, None, _wait(earlier, later))


def _wait(before: Count, after: Count) -> int:
    """Nobody is asked to wait for the end of a trouble that still strikes half as often."""
    halved = 2 * after.struck * before.sessions <= before.struck * after.sessions
    return (sessions_needed(before, after) or 0) if halved else 0


def _troubled(opportunity: Opportunity) -> bool:
    return opportunity.troubled


def _counts(before: Period, after: Period, recall: float) -> tuple[Count, Count]:
    """A wording that was learnt from the time before fits that time better than it will fit any other."""
    earlier, later = (count_of(by_session(period, _troubled)) for period in (before, after))
    return Count(round(earlier.struck * recall), earlier.sessions), later


def _was_rising(before: Period, after: Period) -> bool:
    """A new trouble is proposed at its first few strikes, so the sessions before those make any later time look bad."""
    first = next((index for index, each in enumerate(before) if each.troubled), 0)
    return _was_over(before[::-1]) and rates(before[first:], after, _troubled, better=-1).direction >= 0


def _was_over(before: Period) -> bool:
    """An old trouble is proposed on a first run, and may have been mended in some other way long before."""
    sessions = by_session(before, _troubled)
    last = max((index + 1 for index, turns in enumerate(sessions) if any(turns)), default=0)
    return p_value(count_of(sessions[:last]), count_of(sessions[last:])) <= _ALREADY_OVER
