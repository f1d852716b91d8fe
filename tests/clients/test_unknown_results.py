"""A result that the history does not give is unknown, never success."""

import json

import msgspec
import pytest

from detection.models import StoredPattern
from detection.patterns import Pattern
from ingest.models import Session, Turn
from ingest.pipeline import ingest
from skilldash.updating import update
from tests.clients.logs import AGENTS, Codex, Gemini
from tests.miners.history import TASKS
from tests.sessions.test_commands import run

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("agent", AGENTS)
def test_a_few_known_results_give_no_rate_and_no_outcome(client, scratch_home, agent):
    log = agent(scratch_home).user("fix it").edit("a.py").shell("make", code=None).shell("pytest", code=None).save()
    ingest()
    [session] = json.loads(run("sessions", "--json"))
    indicators = session["successIndicators"]
    assert (indicators["unknownCalls"], indicators["successRate"], session["outcome"]) == (2, None, None)
    for shown in (run("sessions", log.id), client.get(f"/sessions/{log.id}/").text, client.get("/sessions/").text):
        assert ", 2 of unknown outcome" in shown and "succeeded" not in shown


def test_a_rate_says_what_it_leaves_out(scratch_home):
    log = Codex(scratch_home).user("fix it").shell("make", code=None).edit("a.py").shell("make", code=1).save()
    ingest()
    assert "3, 1 of unknown outcome, 50% of the rest succeeded" in run("sessions", log.id)


@pytest.mark.parametrize(
    ("work", "outcome"),
    [
        (lambda log: log.edit("a.py").shell("pytest", code=None), ""),
        (lambda log: log.shell("pytest", code=None).edit("a.py"), ""),
        (lambda log: log.shell("pytest", code=1).shell("pytest", code=None), ""),
        (lambda log: log.edit("a.py").shell("pytest", "FAILED a.py::test_a\n1 failed", code=None), "partial"),
        (lambda log: log.shell("pytest", code=None).edit("a.py").shell("pytest"), "success"),
        (lambda log: log.edit("a.py").shell("pytest").shell("git status", code=None), "success"),
    ],
)
def test_a_turn_succeeds_only_where_the_calls_that_decide_it_are_known_to(scratch_home, work, outcome):
    work(Codex(scratch_home).user("fix it")).reply("Done.").save()
    ingest()
    assert (Turn.objects.get().outcome, Session.objects.get().outcome) == (outcome, outcome)


def test_an_early_success_does_not_stand_for_a_session_whose_end_is_unknown(client, scratch_home):
    Codex(scratch_home).user("rename it").edit("a.py").user("now test it").shell("pytest", code=None).save()
    Gemini(scratch_home).user("rename it").edit("a.py").save()
    ingest()
    assert "<b>Codex</b> 1 session, 0 successful, 1 not judged" in client.get("/sessions/").text


@pytest.mark.parametrize(("code", "rate"), [(0, 1), (None, None)])
def test_a_pattern_has_a_success_rate_only_where_results_are_known(scratch_home, project_dir, code, rate):
    for day, task in enumerate(TASKS[:4]):
        log = Codex(scratch_home, project_dir, day=day).user(task).edit(f"src/{day}.py").edit(f"lib/{day}.py")
        log.shell("make schema", code=code).shell("./scripts/publish.sh", code=code).reply("Done.").save()
    update()
    stored = StoredPattern.objects.get(kind="command", key="make schema")
    assert msgspec.msgpack.decode(stored.data, type=Pattern).context.success_rate == rate
