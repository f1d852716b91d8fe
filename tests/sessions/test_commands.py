import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from ingest.pipeline import ingest
from tests.transcripts import Transcript


def run(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.fixture
def history(db, config_dir):
    Transcript(config_dir, id="abc-1").user("Fix \x1b[31mit").refused("npm i", "use pnpm").bash("pnpm i").save()
    Transcript(config_dir, id="abc-2", day=1).command("ship").bash("make").command("ship", "now").reply("Ok.").save()
    ingest()


def test_it_prints_sessions_in_the_promised_shape(history):
    newest, oldest = json.loads(run("sessions", "--json"))
    promised = (
        "sessionId project startTime endTime durationMinutes source reason tier metrics topCommands topFiles topTools "
        "activeSkills primaryIntent problemDomains workflowType successIndicators keyDecisions tokens"
    )
    assert set(promised.split()) <= oldest.keys()
    assert (newest["sessionId"], newest["activeSkills"], newest["primaryIntent"]) == ("abc-2", ["ship"], None)
    assert oldest["tokens"] == {"input": 200, "output": 100, "cacheRead": 0, "cacheWrite": 0}


def test_it_shows_one_session(history):
    assert "pnpm i" in run("sessions", "abc-1")
    assert [session["sessionId"] for session in json.loads(run("sessions", "abc-1", "--json"))] == ["abc-1"]
    assert len(run("sessions").splitlines()) == 3


@pytest.mark.parametrize(("id", "message"), [("abc", "2 sessions begin with"), ("xyz", "no session xyz")])
def test_it_refuses_an_id_that_names_no_one_session(history, id, message):
    with pytest.raises(CommandError, match=message):
        run("sessions", id)


def test_it_lists_messages_by_kind(history):
    assert [message["text"][-3:] for message in json.loads(run("messages", "--json"))] == ["mit", "npm", "now"]
    [correction] = json.loads(run("messages", "--kind", "correction", "--json"))
    assert {"uuid", "sessionId", "timestamp", "text", "kind"} <= correction.keys()
    assert (correction["before"], correction["after"]) == ("npm i", "pnpm i")


def test_it_sends_no_escape_code_to_the_terminal(history):
    assert "\x1b" not in run("messages") + run("messages", "--json")


def test_it_says_what_to_do_with_no_sessions(db):
    assert "skilldash ingest" in run("sessions")
    assert (json.loads(run("sessions", "--json")), json.loads(run("messages", "--json"))) == ([], [])
