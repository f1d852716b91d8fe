"""From opportunities to a verdict."""

from detection.effect import rates
from detection.effect.opportunities import Opportunity, Period, Question
from detection.effect.recurrence import Recurrence, recurrence
from detection.effect.results import FEWEST_BEFORE, FEWEST_SESSIONS, SETTLED_SESSIONS, Comparison, Measure, Verdict

__all__ = ["Opportunity", "Period", "Question", "compare"]  # The first three were released from here.

_EXAMPLES = 3


def compare(before: Period, after: Period, question: Question) -> Comparison:
    trouble = recurrence(before, after, question) if question.troubles else None
    corrections = rates.rates(before, after, lambda each: each.corrected, better=-1, decides=question.same_job)
    calls = rates.calls(before, after, decides=question.same_job)
    loading = _loading(before, after, question) if question.can_miss else None
    measures = [each for each in (trouble and trouble.measure, corrections, calls, loading) if each]
    if question.can_miss and not any(each.loaded for each in after):  # It gets neither credit nor blame.
        verdict = Verdict.NEVER_LOADS if calls.after.sessions >= FEWEST_SESSIONS else Verdict.TOO_EARLY
    else:
        verdict = _claim(measures) or _without_claim(calls, trouble, question)
    return Comparison(
        verdict,
        question.troubles,
        trouble.measure if trouble else None,
        corrections,
        calls,
        loading,
        missed_turns=_latest([each for each in after if question.can_miss and not each.loaded]),
        troubled_turns=_latest([each for each in after if each.troubled or (each.corrected and question.same_job)]),
        concerns=question.concerns,
        doubt=trouble.doubt if trouble else None,
        needed=trouble.needed if trouble else 0,
        topic=question.topic,
        on_topic=len({each.family for each in after if each.on_topic}),
        unjudged=len({each.family for each in after} - {each.family for each in after if each.judged}),
    )


def _loading(before: Period, after: Period, question: Question) -> Measure:
    if question.about_loading:
        return rates.rates(before, after, lambda each: each.chosen, better=1)
    return rates.rates([], after, lambda each: each.loaded, better=1, decides=False)  # It did not exist before.


def _claim(measures: list[Measure]) -> Verdict | None:
    directions = {each.direction for each in measures if each.decides}
    if -1 in directions:
        return Verdict.MIXED if 1 in directions else Verdict.WORSE
    return Verdict.HELPED if 1 in directions else None


def _without_claim(calls: Measure, trouble: Recurrence | None, question: Question) -> Verdict:
    """The time before cannot grow, so the user is asked to wait only where waiting can bring an answer."""
    if not (trouble or question.same_job or question.can_miss):
        return Verdict.NOT_MEASURED
    if (trouble and trouble.needed) or (question.can_miss and calls.after.sessions < FEWEST_SESSIONS):
        return Verdict.TOO_EARLY
    if question.same_job and calls.before.sessions >= FEWEST_BEFORE:
        return Verdict.NO_CHANGE if calls.after.sessions >= SETTLED_SESSIONS else Verdict.TOO_EARLY
    if not trouble:
        return Verdict.CANNOT_TELL
    earlier, later = trouble.measure.before, trouble.measure.after
    if not trouble.doubt:
        return Verdict.NO_CHANGE if later.sessions >= SETTLED_SESSIONS else Verdict.TOO_EARLY
    settled = min(earlier.sessions, later.sessions) >= SETTLED_SESSIONS
    return Verdict.NO_CHANGE if settled and trouble.measure.is_no_rarer else Verdict.CANNOT_TELL


def _latest(opportunities: Period) -> list[str]:
    return [each.turn_uuid for each in reversed(opportunities) if each.turn_uuid][:_EXAMPLES]
