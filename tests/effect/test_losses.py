"""After forgetting or retention, the answer is worked out again from what is left."""

import pytest

from detection.effect.results import Verdict
from detection.models import Effect
from ingest import clock
from ingest.config import Config
from ingest.privacy.retention import prune
from skilldash.forgetting import Selection, forget
from tests.candidates.habits import the_candidate
from tests.effect.acceptance import (
    FAILED,
    accept_the_rule,
    accepted,
    corrected,
    request,
    since,
    stumble,
    succeed,
    the_answer,
)

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


@pytest.fixture
def failures(work):
    earlier = work(range(9), stumble)
    accept_the_rule()
    work(since(10), succeed)
    assert the_answer().verdict == Verdict.HELPED
    return earlier


def keep(sessions):
    prune(Config(max_sessions=sessions), clock.now())


def test_a_failure_is_counted_in_the_sessions_that_were_not_forgotten(failures):
    forget(Selection(session=failures[3].id))
    answer = the_answer()
    assert answer.sentence == f"{FAILED} in 8 of 8 sessions before, and in none of 10 since."
    assert answer.verdict == Verdict.HELPED


def test_a_failure_is_counted_in_the_sessions_that_retention_left(failures):
    keep(14)
    answer = the_answer()
    assert answer.sentence == f"{FAILED} in 4 of 4 sessions before, and in none of 10 since."
    assert answer.verdict == Verdict.HELPED


def test_it_asks_nobody_to_wait_once_the_time_before_is_gone(failures):
    keep(10)
    answer = the_answer()
    assert answer.sentence.startswith(f"{FAILED} in none of 10 sessions since")
    assert (answer.verdict, "nothing to compare with" in answer.outlook) == (Verdict.CANNOT_TELL, True)


def test_nothing_of_a_forgotten_failure_stays_in_the_answer(failures):
    for session in failures:
        forget(Selection(session=session.id))
    assert the_answer().verdict == Verdict.NOT_MEASURED
    stored = Effect.objects.get()
    assert "DATABASE_URL" not in f"{stored.data}{bytes(stored.progress)}"


def test_a_correction_is_still_known_after_one_of_its_sessions_is_forgotten(work):
    earlier = work(range(9), corrected)
    accept_the_rule()
    work(since(10), lambda session, day: session)
    forget(Selection(session=earlier[0].id))
    answer = the_answer()
    assert "prices in cents” in 8 of 8 sessions before, and in none of 10 since." in answer.sentence
    assert answer.verdict == Verdict.HELPED


@pytest.mark.parametrize("lose", [lambda first: forget(Selection(session=first.id)), lambda first: keep(18)])
def test_a_skill_keeps_its_verdict(work, lose):
    earlier = work(range(9), request(searches=8))
    skill = accepted(the_candidate())
    work(since(10), request(searches=0, skill=skill.subject))
    the_answer()
    lose(earlier[0])
    answer = the_answer()
    assert (answer.verdict, answer.comparison.calls.before.sessions) == (Verdict.HELPED, 8)


def test_a_failure_is_known_by_its_error_where_the_rule_words_the_command_differently(work):
    def wrong_script(session, day):
        session.bash("pnpm --filter www check", 'ERR_PNPM_NO_SCRIPT\u2009 No package has a "check" script', error=True)
        return session.bash("npx ultracite check")

    earlier = work(range(5), wrong_script)
    accept_the_rule()
    forget(Selection(session=earlier[0].id))
    assert "script” in 4 of 4 sessions before" in the_answer().sentence
