from datetime import timedelta

import pytest
from django.db.models import Sum

from ingest.analysis.labels import relabel
from ingest.history import load_sessions
from ingest.models import Call, Reply, Session, Setback, Tally, Turn
from ingest.pipeline import ingest
from ingest.setbacks import LONGEST_WAIT, store_setbacks

CORRECTION = "No, that's wrong. Don't touch the footer."


def costs():
    """In these transcripts, records are five seconds apart and every reply has 150 tokens."""
    return list(Setback.objects.order_by("at").values_list("kind", "ms", "tokens"))


def test_it_charges_a_failed_call_its_time_and_the_reply_that_follows(analysed, talk):
    analysed(talk.user("Build it").bash("make", error=True).bash("make all").reply("Done."))
    assert costs() == [("failed", 10_000, 150)]


def test_it_charges_one_reply_once_for_calls_that_failed_together(analysed, talk):
    first = talk.user("Build it").start_call("Bash", {"command": "make a"}).call_id
    talk.bash("make b", error=True).call_id = first
    analysed(talk.result("Exit code 1\nno", error=True).reply("Both failed."))
    assert costs() == [("failed", 20_000, 150), ("failed", 0, 0)]


def test_it_charges_a_correction_its_turn_less_the_calls_that_failed_in_it(analysed, talk):
    talk.user("Fix the header").edit("a.css").reply("Done.")
    analysed(talk.user(CORRECTION).edit("a.css").bash("make", error=True).reply("Undone."))
    assert costs() == [("correction", 15_000, 300), ("failed", 10_000, 150)]


def test_it_does_not_charge_for_the_hours_that_a_prompt_waited(analysed, talk):
    talk.user("Ship it").start_call("Bash", {"command": "make"}).time += timedelta(hours=3)
    analysed(talk.result("Exit code 1\nno", error=True))
    assert costs() == [("failed", LONGEST_WAIT, 0)]


def test_it_tells_a_refusal_and_a_hidden_error_from_a_failure(analysed, talk):
    analysed(talk.user("Ship it").bash("make test | tail", "error: 2 tests failed").refused("git push"))
    assert [kind for kind, *_ in costs()] == ["masked", "refused"]


def test_it_charges_nothing_for_a_call_whose_end_is_unknown(analysed, talk):
    analysed(talk.user("Build it").bash("make", "error: no rule", error=True).reply("Done."))
    Call.objects.update(outcome="unknown")
    store_setbacks(load_sessions(Session.objects.all()))
    assert costs() == []


def test_it_follows_a_new_label(analysed, talk):
    analysed(talk.user("Fix the header").edit("a.css").reply("Done.").user(CORRECTION).reply("Undone."))
    relabel(Turn.objects.get(text=CORRECTION).uuid, "other")
    ingest()
    assert costs() == []


def test_it_tallies_tokens_under_the_model_of_each_reply(analysed, talk):
    talk.user("Go").reply("One.").reply("Two.").reply("Three.").records[-1]["message"]["model"] = "small"
    analysed(talk)
    tallied = Tally.objects.values_list("model").annotate(Sum("turns"), Sum("output_tokens"))
    assert (Reply.objects.count(), sorted(tallied)) == (3, [("claude", 1, 100), ("small", 0, 50)])


@pytest.mark.parametrize(("corrections", "outcome"), [(1, "success"), (3, "partial"), (7, "partial")])
def test_it_calls_no_session_a_success_that_was_corrected_again_and_again(analysed, talk, corrections, outcome):
    talk.user("Fix the header").edit("a.css").reply("Done.")
    for number in range(corrections):
        talk.user(f"{CORRECTION} Try {number}.").edit("a.css").reply("Done.")
    assert analysed(talk).outcome == outcome


def test_it_calls_no_session_a_success_that_ends_on_a_complaint(analysed, talk):
    assert analysed(talk.user("Fix the header").edit("a.css").reply("Done.").user(CORRECTION)).outcome == "partial"


def test_it_does_not_charge_a_correction_for_the_new_work_that_follows(analysed, talk):
    talk.user("Fix the header").edit("a.css").reply("Done.").user(CORRECTION)
    for number in range(100):
        talk.edit(f"{number}.css")
    analysed(talk)
    assert costs() == [("correction", 300_000, 30 * 150)]
