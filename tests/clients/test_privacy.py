"""Redaction, exclusion, forgetting, retention and the switches hold for every agent."""

import json

import pytest

from ingest.config_file import save_config
from ingest.models import Session, Turn
from ingest.pipeline import ingest
from tests.clients.logs import AGENTS, Codex, Gemini
from tests.privacy.traces import traces
from tests.transcripts import Transcript

every_agent = pytest.mark.parametrize("agent", AGENTS)
KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def listed():
    return sorted(Turn.objects.filter(session__in=Session.objects.listed()).values_list("text", flat=True))


def test_no_secret_is_stored_and_a_forgotten_session_leaves_no_trace(skilldash, scratch_home, data_dir):
    logs = [each(scratch_home, "/code/zanzibar").user(f"Call zanzibar with {KEY}") for each in AGENTS]
    for log in logs:
        log.shell(f"zanzibar --token {KEY}", f"error: zanzibar refused {KEY}", code=1).reply(f"I used {KEY}.").save()
    Codex(scratch_home).user("hello").save()
    skilldash("ingest")
    assert traces(data_dir, "zanzibar") and traces(data_dir, KEY[4:]) == []
    assert skilldash("forget", "--project", "/code/zanzibar").stdout == "Forgot 3 sessions.\n"
    for log in logs:
        log.user("more zanzibar").save()
    skilldash("ingest")
    assert [each["client"] for each in json.loads(skilldash("sessions", "--json").stdout)] == ["codex"]
    assert traces(data_dir, "zanzibar", *(log.id for log in logs)) == []


@every_agent
def test_an_excluded_project_is_not_stored_until_it_is_included_again(db, scratch_home, agent):
    agent(scratch_home, "/code/private").user("private").save()
    agent(scratch_home, day=1).user("open").save()
    save_config({"exclude_projects": ["/code/private"]})
    ingest()
    assert list(Turn.objects.values_list("text", flat=True)) == ["open"]
    save_config({"exclude_projects": []})
    ingest()
    assert listed() == ["open", "private"]


@every_agent
def test_what_retention_deleted_is_not_read_again(db, scratch_home, agent):
    agent(scratch_home).user("old").save()
    new = agent(scratch_home, day=5).user("new").save()
    save_config({"max_sessions": 1})
    ingest()
    new.user("newer").save()
    ingest()
    assert listed() == ["new", "newer"]


@every_agent
def test_a_history_that_is_switched_off_is_hidden_and_no_longer_read(client, scratch_home, config_dir, agent):
    Transcript(config_dir).user("claude").save()
    log = agent(scratch_home).user("one").save()
    ingest()
    client.post("/settings/agent/", {"agent": agent.client, "enabled": "false"})
    log.user("two").save()
    ingest()
    assert listed() == ["claude"] and not Turn.objects.filter(text="two").exists()
    client.post("/settings/agent/", {"agent": agent.client, "enabled": "true"})
    ingest()
    assert listed() == ["claude", "one", "two"]
    assert Session.objects.values("project").distinct().count() == 1


def test_the_first_page_says_once_which_other_histories_were_found(client, scratch_home, config_dir):
    def switches():
        return client.get("/").content.decode().count('role="switch"')

    Transcript(config_dir).user("claude").save()
    ingest()
    assert switches() == 0
    Codex(scratch_home).user("one").save()
    ingest()
    assert switches() == 2
    client.post("/settings/agents-seen/")
    assert switches() == 0
    Gemini(scratch_home).user("one").save()
    ingest()
    assert switches() == 3


def test_claude_codes_hooks_are_not_offered_to_someone_without_it(client, scratch_home, tmp_path):
    Codex(scratch_home).user("one").save()
    ingest()
    assert "Keep your history" not in client.get("/").text
    (tmp_path / "config").mkdir()
    assert "Keep your history" in client.get("/").text


def test_an_unknown_agent_cannot_be_switched(client):
    response = client.post("/settings/agent/", {"agent": "nobody", "enabled": "false"}, follow=True)
    assert "There is no agent nobody" in response.content.decode()
