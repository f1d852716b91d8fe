from dataclasses import replace
from statistics import fmean

import pytest
from scipy.stats import fisher_exact

from detection.effect import intervals
from detection.effect.chance import Count, has_fallen, p_value
from detection.effect.comparing import Opportunity, Question, compare
from detection.effect.results import Concern, Doubt, Trouble, Verdict
from skilldash.usage.effect_sentences import counts, outlook
from tests.effect.selected import Course
from tests.effect.simulation import CLAIMS, NO_EFFECT, PLANTED, UNCHANGED, counted_shares, shares

RULE = Question([Trouble.FAILURE])
SKILL = Question([Trouble.FAILURE], can_miss=True, same_job=True)


def period(name, sessions, *, turns=1, troubled=False, loaded=True, calls=10):
    return [
        Opportunity(f"{name}{session}", f"{name}{session}-{turn}", loaded, loaded, troubled, False, calls)
        for session in range(sessions)
        for turn in range(turns)
    ]


@pytest.mark.slow
def test_it_seldom_claims_that_an_unchanged_failure_has_gone():
    """Pooled: 10 histories of one kind are too few to tell 3% from 10%."""
    claimed = [counted_shares(course, CLAIMS, histories=10, looks=(30,))[-1] for course in UNCHANGED.values()]
    assert fmean(claimed) < 0.05


@pytest.mark.slow
def test_it_seldom_claims_an_effect_where_whole_sessions_show_none():
    claimed = [shares(*world, CLAIMS, histories=15, looks=(30,))[-1] for world in NO_EFFECT.values()]
    assert fmean(claimed) <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize("first_run", [False, True])
def test_it_finds_a_failure_that_vanished_nine_times_in_ten(first_run):
    course = Course(0.5, left=0, first_run=first_run)
    assert counted_shares(course, {Verdict.HELPED}, histories=60, looks=(40,))[0] >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PLANTED if "vanishes" in name or "never loads" in name])
def test_it_finds_it_in_whole_sessions_too(name):
    *world, verdict = PLANTED[name]
    assert shares(*world, {verdict}, histories=10, looks=(40,))[0] >= 0.9


@pytest.mark.parametrize("before", [3, 5, 12, 30])
def test_three_strikes_bring_a_verdict_in_three_times_as_many_sessions(before):
    assert has_fallen(Count(3, before), Count(0, 3 * before))


def test_it_gives_fisher_s_p_value():
    assert p_value(Count(7, 12), Count(2, 20)) == pytest.approx(fisher_exact([[7, 5], [2, 18]], "greater").pvalue)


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


def test_it_says_how_long_to_wait_and_keeps_its_word():
    before = period("a", 7) + period("b", 3, troubled=True)
    needed = compare(before, period("c", 6), RULE).needed
    verdicts = [compare(before, period("c", 6 + more), RULE).verdict for more in (needed - 1, needed)]
    assert verdicts == [Verdict.TOO_EARLY, Verdict.HELPED]


def test_it_asks_nobody_to_wait_for_a_failure_that_was_too_rare():
    found = compare(period("a", 90) + period("b", 3, troubled=True), period("c", 10), RULE)
    assert (found.verdict, found.doubt, found.needed) == (Verdict.CANNOT_TELL, Doubt.TOO_RARE, 0)


def test_it_gives_no_credit_for_a_failure_that_had_already_stopped():
    found = compare(period("a", 5, troubled=True) + period("b", 10), period("c", 60), RULE)
    assert (found.verdict, found.doubt) == (Verdict.CANNOT_TELL, Doubt.ALREADY_OVER)


def test_it_takes_no_blame_for_a_failure_that_had_only_just_begun():
    found = compare(period("a", 30) + period("b", 4, troubled=True), period("c", 30, troubled=True), RULE)
    assert (found.verdict, found.doubt) == (Verdict.NO_CHANGE, Doubt.ALREADY_RISING)
    assert outlook(found).startswith("It still happens. The rise began before")


def test_it_calls_a_long_standing_failure_worse_when_it_becomes_the_rule():
    before = [each for name in "abcd" for each in period(f"{name}x", 7) + period(name, 1, troubled=True)]
    assert compare(before, period("e", 30, troubled=True), RULE).verdict == Verdict.WORSE


def test_it_names_two_reminders_in_one_clause():
    concerns = [Concern(Trouble.REMINDER, "use uv"), Concern(Trouble.REMINDER, "no pip")]
    found = compare(period("a", 3, troubled=True), period("b", 9), replace(RULE, concerns=concerns))
    assert counts(found).startswith("You had to say “use uv” or “no pip” in 3 of 3 sessions before")


def test_it_gives_no_credit_when_that_kind_of_work_has_stopped():
    elsewhere = [replace(each, on_topic=False) for each in period("b", 30)]
    found = compare(period("a", 5, troubled=True), elsewhere, RULE)
    assert (found.verdict, found.doubt) == (Verdict.TOO_EARLY, Doubt.OTHER_WORK)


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
