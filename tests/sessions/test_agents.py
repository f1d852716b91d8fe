import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingest.models import Call, Session
from ingest.pipeline import ingest
from ingest.vocabulary import Outcome
from tests.sessions.test_commands import run
from tests.sessions.test_pages import listed
from tests.transcripts import Transcript


@pytest.fixture
def history(db, config_dir):
    for day, id in enumerate(("first", "second")):
        Transcript(config_dir, id=id, day=day).user("Fix the cart").bash("make").bash("make test").reply("Done.").save()
    ingest()


@pytest.fixture
def with_codex(history):
    Session.objects.filter(id="second").update(client="codex", model="gpt-5")


@pytest.mark.parametrize(
    ("query", "sessions"),
    [
        ("client=codex", ["second"]),
        ("client=claude-code", ["first"]),
        ("client=opencode", []),
        ("model=gpt-5", ["second"]),
        ("model=gpt-5&client=claude-code", []),
        ("model=gone", []),
    ],
)
def test_it_filters_by_agent_and_by_model(client, with_codex, query, sessions):
    assert listed(client, query) == sessions


def test_it_names_each_sessions_agent(client, with_codex):
    page = client.get("/sessions/").text
    assert 'name="client"' in page and "<span>Codex</span>" in page and "<span>Claude Code</span>" in page
    assert ">Claude Code</a>" in client.get("/sessions/first/").text
    assert [each["client"] for each in json.loads(run("sessions", "--json"))] == ["codex", "claude-code"]
    assert "Codex" in run("sessions") and "Codex" in run("sessions", "second")


def test_it_names_no_agent_to_someone_who_uses_only_claude_code(client, history):
    assert listed(client, "client=claude-code") == ["second", "first"]
    for address in ("/sessions/", "/sessions/first/"):
        page = client.get(address).text
        assert 'name="client"' not in page and "Claude Code" not in page
    assert "AGENT" not in run("sessions")


def test_it_does_not_speak_of_claude_in_another_agents_session(client, with_codex):
    page = client.get("/sessions/second/").text
    assert "Codex" in page and "Claude" not in page


def test_it_shows_a_call_of_unknown_outcome_as_neither_success_nor_failure(client, with_codex):
    Call.objects.filter(target="make test").update(outcome=Outcome.UNKNOWN)
    page = client.get("/sessions/second/").text
    assert "2 calls, 1 of unknown outcome" in page and page.count(">outcome unknown<") == 1


def test_a_search_with_several_agents_asks_the_index_once(client, with_codex):
    with CaptureQueriesContext(connection) as queries:
        assert "<b>Codex</b> 1 session" in client.get("/sessions/?q=cart").text
    assert sum(" MATCH " in each["sql"] for each in queries) == 1
