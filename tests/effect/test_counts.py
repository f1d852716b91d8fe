"""The plain counts, for proposals that rest on a few sessions."""

import pytest

from detection.effect.results import Verdict
from detection.models import Proposal
from ingest.models import Call, Session
from skilldash.review import suggesting
from skilldash.updating import update
from tests.effect.acceptance import (
    ACCEPTED_AT,
    ERROR,
    FAILED,
    accept_the_rule,
    corrected,
    since,
    stumble,
    succeed,
    the_answer,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("before", "after"), [(3, 6), (4, 5), (5, 42)])
def test_it_names_a_failure_that_vanished(work, before, after):
    work(range(before), stumble)
    accept_the_rule()
    work(since(after), succeed)
    answer = the_answer()
    assert answer.sentence == f"{FAILED} in {before} of {before} sessions before, and in none of {after} since."
    assert (answer.verdict, answer.outlook) == (Verdict.HELPED, "")


def test_it_gives_the_counts_before_there_is_a_verdict(work):
    work(range(4), stumble)
    accept_the_rule()
    assert the_answer().sentence == f"{FAILED} in 4 of 4 sessions before; no session since has had the occasion."
    work(since(2), succeed)
    answer = the_answer()
    assert (answer.verdict, answer.sentence.endswith("in none of 2 since.")) == (Verdict.TOO_EARLY, True)
    assert answer.outlook == "About 3 more such sessions without it would show that it has gone."


def test_it_says_when_the_failure_goes_on(work):
    work(range(4), stumble)
    accept_the_rule()
    work(since(20), stumble)
    answer = the_answer()
    assert (answer.verdict, answer.sentence.endswith("in 20 of 20 since.")) == (Verdict.NO_CHANGE, True)
    assert answer.outlook.startswith("It still happens.")


def test_sessions_that_never_run_the_command_prove_nothing(work):
    work(range(4), stumble)
    accept_the_rule()
    work(since(12), lambda session, day: session.bash("make docs"))
    answer = the_answer()
    assert (answer.verdict, answer.comparison.recurrence.after.sessions) == (Verdict.TOO_EARLY, 0)


def test_the_same_error_from_another_command_is_not_counted(work):
    work(range(4), stumble)
    accept_the_rule()
    work(since(6), lambda session, day: succeed(session, day).bash("pnpm run seed", ERROR, error=True))
    assert the_answer().sentence == f"{FAILED} in 4 of 4 sessions before, and in none of 6 since."


def test_it_names_another_command_that_the_rule_rests_on(work):
    work(range(4), stumble)
    work([5], lambda session, day: session.bash("pnpm run seed", ERROR, error=True).bash("pnpm run seed --local"))
    accept_the_rule()
    assert the_answer().sentence.startswith(f"`pnpm run verify` or `pnpm run seed` failed with “{ERROR}” in 5 of 5")


def test_a_missing_program_is_counted_further_down_a_pipe(work):
    def piped(session, day):
        session.bash("make report | jq .total", "bash: jq: command not found", error=True)
        return session.bash("node tools/total.js report")

    work(range(4), piped)
    accept_the_rule()
    assert "in 4 of 4 sessions before" in the_answer().sentence


@pytest.mark.parametrize("output", ["ok", ERROR])
def test_a_call_of_unknown_outcome_is_neither_a_failure_nor_a_success(work, output):
    work(range(4), stumble)
    accept_the_rule()
    later = [each.id for each in work(since(8), succeed)]
    update()
    Call.objects.filter(session__in=later, tool="shell").update(outcome="unknown", output=output)
    Session.objects.filter(id__in=later).update(digested_at=Session.objects.latest("digested_at").digested_at + 1)
    answer = the_answer()
    assert (answer.verdict, answer.comparison.recurrence.after.sessions) == (Verdict.TOO_EARLY, 0)
    assert "Left out: 8 sessions with no record of how commands ended." in answer.outlook


def test_it_names_a_correction_that_stopped(work):
    work(range(4), corrected)
    accept_the_rule()
    work(since(8), lambda session, day: session)
    answer = the_answer()
    assert "prices in cents” in 4 of 4 sessions before, and in none of 8 since." in answer.sentence
    assert answer.verdict == Verdict.HELPED


def test_the_name_of_a_failure_stays_text(client, work):
    def marked_up(session, day):
        return succeed(session.bash("pnpm run verify", f"{ERROR} <img src=x onerror=alert>", error=True), day)

    work(range(4), marked_up)
    accept_the_rule()
    assert "onerror" in the_answer().sentence
    assert all("<img src=x" not in client.get(url).text for url in ("/", "/usage/effects/"))


def test_a_failure_under_a_shorter_form_of_its_command_is_counted(work):
    work(range(4), stumble)
    accept_the_rule()
    work(since(6), lambda session, day: succeed(session.bash("pnpm verify", ERROR, error=True), day))
    answer = the_answer()
    assert answer.sentence.endswith("in 6 of 6 since.")
    assert answer.outlook == "It still happens, and is no rarer so far."


def told_pnpm(session, day):
    return session.bash(f"npm install lib{day}").user("no, use pnpm, not npm").bash(f"pnpm add lib{day}")


def test_a_rule_has_not_helped_while_its_banned_command_runs_without_a_word_from_the_user(work):
    work(range(4), told_pnpm)
    accept_the_rule()
    work(since(12), lambda session, day: session.bash(f"npm install lib{day}"))
    answer = the_answer()
    assert answer.verdict != Verdict.HELPED
    assert "`npm` ran in 4 of 4 sessions before, and in 12 of 12 since" in answer.sentence


@pytest.mark.parametrize(("command", "verdict"), [("git status", Verdict.TOO_EARLY), ("pnpm add x", Verdict.HELPED)])
def test_a_guard_gets_credit_only_where_the_work_went_on(work, command, verdict):
    work(range(4), told_pnpm)
    update()
    suggesting.accept(Proposal.objects.get(home="rule"), None, ACCEPTED_AT, "guard")
    work(since(12), lambda session, day: session.bash(command))
    assert the_answer().verdict == verdict
