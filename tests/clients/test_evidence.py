"""The agents' evidence counts together."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from detection.asking.brief import write_brief
from detection.clients import bound_client, sessions_by_client
from detection.models import Proposal
from ingest.batch import Piece, SessionFacts
from ingest.clients import CLIENTS
from ingest.clients.client import Opening
from ingest.clients.logs import logs_at
from ingest.clients.rows import Place, Rows
from ingest.config import Config
from ingest.models import Project, Session
from ingest.pipeline import ingest
from ingest.transcripts.files import READER_VERSION
from skilldash.histories import switch
from skilldash.updating import update
from tests.clients.logs import AGENTS, Codex, Gemini, OpenCode
from tests.miners.history import TASKS
from tests.review.test_commands import run
from tests.transcripts import START, Transcript

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


def corrected_in_each(home, project):
    wordings = ("No, use pnpm instead of npm.", "Don't use npm, use pnpm.", "no, we use pnpm here, not npm")
    for day, (agent, task, words) in enumerate(zip(AGENTS, TASKS, wordings, strict=False)):
        log = agent(home, project, day=day).user(task).edit(f"src/{day}.ts").shell("npm install").reply("Done.")
        log.user(words).shell("pnpm install").reply("Done.").save()


def test_a_correction_made_once_in_each_of_three_agents_gives_one_rule(client, scratch_home, project_dir):
    corrected_in_each(scratch_home, project_dir)
    update()
    rule = Proposal.objects.get(kind="candidate", state="pending")
    assert rule.draft.startswith("- ") and rule.draft.count("\n") == 1 and "pnpm" in rule.draft
    assert sessions_by_client(rule.session_ids) == {"codex": 1, "gemini": 1, "opencode": 1}
    assert bound_client(rule) == ""
    assert "from Codex (1), Gemini CLI (1), OpenCode (1)" in client.get(f"/proposals/{rule.id}/").content.decode()


def test_a_proposal_that_was_edited_shows_no_evidence_of_an_agent_that_is_off(client, scratch_home, project_dir):
    corrected_in_each(scratch_home, project_dir)
    update()
    Proposal.objects.update(edited="- Use pnpm.\n")
    address = f"/proposals/{Proposal.objects.get().id}/"
    codex = Session.objects.get(client="codex").id
    assert codex in client.get(address).text
    switch("codex", is_read=False)
    update()
    page = client.get(address).text
    assert "from Gemini CLI (1), OpenCode (1)" in page and codex not in page


def test_a_decision_stays_in_its_project_when_its_agent_is_switched_off(scratch_home, project_dir):
    corrected_in_each(scratch_home, project_dir)
    update()
    Proposal.objects.update(state="accepted")
    for agent in AGENTS:
        switch(agent.client, is_read=False)
    update()
    assert Proposal.objects.get().project.path == str(project_dir)


def test_sessions_are_compared_and_listed_by_agent(client, scratch_home, project_dir):
    corrected_in_each(scratch_home, project_dir)
    update()
    assert "<b>Gemini CLI</b> 1 session, " in client.get("/sessions/").text
    assert "<b>Gemini CLI</b>" not in client.get("/sessions/?client=gemini").text
    assert [each["client"] for each in json.loads(run("sessions", "--client", "codex", "--json"))] == ["codex"]


def test_a_lesson_about_one_agents_sandbox_is_bound_to_it(scratch_home, project_dir):
    for day, task in enumerate(TASKS[:5]):
        log = Codex(scratch_home, project_dir, day=2 * day).user(task).edit(f"src/{day}.rs")
        log.shell("docker compose up -d", "error: permission denied while connecting to the socket", code=1)
        log.shell("docker compose up -d", sandbox_permissions="require_escalated").reply("Done.").save()
    update()
    [lesson] = Proposal.objects.filter(draft__contains="sandbox")
    assert bound_client(lesson) == "codex"


def test_a_brief_names_the_other_agents_whose_history_it_holds(scratch_home, config_dir, project_dir):
    Transcript(config_dir, project_dir).user("hello").bash("make").save()
    ingest()
    assert write_brief(Project.objects.get(), Config()).other_agents == ()
    corrected_in_each(scratch_home, project_dir)
    ingest()
    assert write_brief(Project.objects.get(), Config()).other_agents == ("Codex", "Gemini CLI", "OpenCode")


def test_a_fifth_agent_takes_one_record_and_one_reader(client, scratch_home, monkeypatch):
    def read_new(log, bookmark):
        rows = Rows(Place(SessionFacts(client="fifth")))
        rows.note_time(START)
        rows.begin(log.path.stem, "/code/shop")
        rows.typed("1", log.path.read_text())
        read = {"session_id": log.path.stem, "size": log.size, "modified_ns": log.modified_ns}
        yield Piece(rows.take()[0], replace(bookmark, reader_version=READER_VERSION, **read))

    def find(folder, on_error):
        return logs_at("fifth", folder.glob("*.chat"), on_error)

    fifth = {"id": "fifth", "name": "Fifth", "folder": lambda: scratch_home, "find": find, "reader_module": "fifth"}
    monkeypatch.setitem(sys.modules, "fifth", SimpleNamespace(read_new=read_new, opening=lambda log: Opening()))
    monkeypatch.setitem(CLIENTS, "fifth", replace(CLIENTS["gemini"], **fifth))
    (scratch_home / "one.chat").write_text("hello")
    update()
    assert Session.objects.values_list("client", "turn__text").get() == ("fifth", "hello")
    assert all("Fifth" in client.get(page).content.decode() for page in ("/", "/settings/"))


@pytest.mark.parametrize(
    ("agents", "draft", "bound"),
    [
        ([Codex], "Ask before docker commands: Codex's sandbox blocks the socket.", "codex"),
        ([Codex, Gemini], "Codex’s sandbox has no network.", "codex"),
        ([Codex], "Run `docker compose up` outside the sandbox.", "codex"),
        ([Codex], "Edit files with apply_patch.", "codex"),
        ([Codex], "`go test` fails with “operation not permitted”. Set `GOCACHE=/tmp/go`.", "codex"),
        ([Codex, Gemini], "`go test` fails with “operation not permitted”. Set `GOCACHE=/tmp/go`.", ""),
        ([OpenCode], "`go test` fails with “operation not permitted”. Set `GOCACHE=/tmp/go`.", ""),
        ([OpenCode], "Stop using todowrite for small tasks.", "opencode"),
        ([OpenCode, Codex], "Never use `webfetch` for our internal docs.", "opencode"),
        ([Gemini], "Never use write_file on a file that exists.", "gemini"),
        ([Codex], "Always use the sandbox Stripe keys in tests.", ""),
        ([Codex], "Never run the tests without the sandbox keys.", ""),
        ([Codex], "Try each payment in the sandbox.", ""),
        ([Codex], "Keep Codex support in its own package.", ""),
        ([Gemini], "Call `write_file()` from src/read_file.py.", ""),
        ([OpenCode], "Ask one question at a time.", ""),
        ([Codex, OpenCode], "Edit files with apply_patch.", ""),
    ],
)
def test_a_lesson_is_bound_by_its_agents_own_words_and_by_no_others(scratch_home, agents, draft, bound):
    ids = [agent(scratch_home).user("go").shell("make").save().id for agent in agents]
    ingest()
    assert bound_client(Proposal(draft=f"- {draft}\n", session_ids=ids)) == bound


def test_the_terminal_says_which_agents_the_evidence_is_from(scratch_home, project_dir):
    corrected_in_each(scratch_home, project_dir)
    update()
    assert "From: Codex (1), Gemini CLI (1), OpenCode (1)" in run("suggest", "--show", Proposal.objects.get().id)
