from statistics import fmean

import pytest

from detection.effect import intervals
from detection.effect.comparing import Opportunity, Question, compare
from detection.effect.results import Trouble, Verdict
from tests.effect.simulation import CLAIMS, NO_EFFECT, PLANTED, shares

RULE = Question([Trouble.FAILURE])
SKILL = Question([Trouble.FAILURE], can_miss=True, same_job=True)


def period(name, sessions, *, turns=1, troubled=False, loaded=True, calls=10):
    return [
        Opportunity(f"{name}{session}", f"{name}{session}-{turn}", loaded, loaded, troubled, False, calls)
        for session in range(sessions)
        for turn in range(turns)
    ]


def test_it_seldom_claims_an_effect_where_there_is_none():
    """Pooled: 30 histories of one kind are too few to tell 3% from 10%."""
    claimed = [shares(*world, CLAIMS, histories=30, looks=(10, 40))[-1] for world in NO_EFFECT.values()]
    assert fmean(claimed) <= 0.07


@pytest.mark.parametrize("name", [name for name in PLANTED if name != "Failures fall from 40% to 20%"])
def test_it_usually_finds_a_large_planted_effect(name):
    *world, verdict = PLANTED[name]
    assert shares(*world, {verdict}, histories=10, looks=(40,))[-1] >= 0.7


def test_it_gives_wilson_s_interval_for_independent_turns():
    found = intervals.rate([[1]] * 10 + [[0]] * 10, alike=0, freedom=1e9)
    assert (found.low, found.value, found.high) == pytest.approx((0.2504, 0.5, 0.7496), abs=1e-4)


def test_it_counts_identical_turns_of_a_session_as_one():
    sessions = [[1] * 30] * 5 + [[0] * 30] * 5
    assert intervals.rate(sessions, intervals.correlation(sessions), 8) == intervals.rate([[1]] * 5 + [[0]] * 5, 0, 8)


def test_it_says_too_early_however_many_turns_a_few_sessions_have():
    found = compare(period("a", 30, troubled=True), period("b", 4, turns=100), RULE)
    assert (found.verdict, found.recurrence.change) == (Verdict.TOO_EARLY, None)
    assert (found.recurrence.after.opportunities, found.recurrence.after.sessions) == (400, 4)


def test_it_says_too_early_without_any_opportunity():
    assert compare([], [], SKILL).verdict == Verdict.TOO_EARLY


def test_it_sets_aside_the_session_that_set_off_the_proposal():
    found = compare(period("a", 7) + period("b", 3, troubled=True), period("c", 10), RULE)
    assert (found.recurrence.before.hits, found.recurrence.before.sessions) == (2, 9)


def test_it_gives_no_credit_to_a_skill_that_never_loaded():
    found = compare(period("a", 20, troubled=True), period("b", 20, loaded=False), SKILL)
    assert (found.verdict, found.missed_turns) == (Verdict.NEVER_LOADS, ["b19-0", "b18-0", "b17-0"])


def test_it_calls_fewer_failures_at_the_price_of_more_calls_mixed():
    assert compare(period("a", 20, troubled=True), period("b", 20, calls=30), SKILL).verdict == Verdict.MIXED


def test_it_does_not_judge_a_rule_by_the_size_of_unlike_jobs():
    assert compare(period("a", 20), period("b", 20, calls=30), RULE).verdict == Verdict.NO_CHANGE


def test_it_does_not_blame_a_rule_when_its_files_drift_apart():
    found = compare(period("a", 20), period("b", 20, troubled=True), Question([Trouble.FORGOTTEN_FILE]))
    assert found.verdict == Verdict.NO_CHANGE
