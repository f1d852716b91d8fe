import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.apps import apps

from detection.models import Proposal
from ingest import clock
from ingest.config_file import save_config
from ingest.errors import UserError
from ingest.models import Call, Project, Session, Source, Turn
from ingest.pipeline import ingest
from ingest.privacy.scrubbing import is_scrub_owed, owe_scrub
from skilldash.forgetting import Selection, forget, outcome_of
from skilldash.models import Change
from tests.privacy.traces import traces
from tests.transcripts import START, Transcript

pytestmark = pytest.mark.slow
committed = pytest.mark.django_db(transaction=True)
START_MS = int(START.timestamp() * 1000)


def private(config_dir, cwd="/code/shop", **fields):
    session = Transcript(config_dir, cwd, **fields).user("Draft the zanzibar merger terms and run the zanzibar checks")
    session.bash("make zanzibar-check", "zanzibar failed", error=True).edit("zanzibar.md").reply("Zanzibar zanzibar.")
    session.records.append({"type": "ai-title", "aiTitle": "zanzibar merger"})
    return session.save()


def texts():
    return sorted(Turn.objects.values_list("text", flat=True))


def test_it_leaves_no_trace_in_any_file(skilldash, config_dir, data_dir):
    sessions = [private(config_dir, "/code/zanzibar", day=day) for day in range(6)]
    Transcript(config_dir).user("hello").bash("make").save()
    skilldash("ingest")
    database = data_dir / "skilldash.sqlite3"
    (data_dir / "backups").mkdir(exist_ok=True)
    shutil.copy(database, data_dir / "backups" / "skilldash-1.sqlite3")
    (data_dir / "worker.log").write_text(f"Cannot read {sessions[0].path}")
    with closing(sqlite3.connect(database)) as dashboard:  # While one is open, the write-ahead log stays.
        dashboard.execute("SELECT count(*) FROM ingest_turn").fetchall()
        skilldash("forget", "--before", "2001-01-01")  # Forgets nothing, but mines patterns and proposals.
        assert traces(data_dir, "zanzibar")
        assert skilldash("forget", "--project", "/code/zanzibar").stdout == "Forgot 6 sessions.\n"
        assert traces(data_dir, "zanzibar", "anzibar", *(session.id for session in sessions)) == []
    sessions[0].user("more zanzibar").save()
    assert len(json.loads(skilldash("ingest") and skilldash("sessions", "--json").stdout)) == 1
    assert traces(data_dir, "zanzibar") == []


@pytest.mark.parametrize("fork_first", [True, False])
def test_it_does_not_come_back_through_a_fork(skilldash, config_dir, data_dir, fork_first):
    original = private(config_dir)
    fork = original.fork(config_dir, forkedFrom={"sessionId": original.id}).user("something else").bash("ls")
    if fork_first:
        fork.save()
    skilldash("forget", "--session", original.id[:8])
    fork.user("and on").save()
    skilldash("ingest")
    messages = json.loads(skilldash("messages", "--json").stdout)
    assert sorted(each["text"] for each in messages) == ["and on", "something else"]
    assert traces(data_dir, "zanzibar", original.id) == []


@committed
def test_forgetting_a_fork_leaves_its_original(config_dir):
    original = Transcript(config_dir).user("first").bash("make").save()
    fork = original.fork(config_dir).user("second").bash("ls").save()
    forget(Selection(session=fork.id))
    fork.user("third").save()
    ingest()
    assert (texts(), Call.objects.count()) == (["first"], 1)


@committed
def test_it_forgets_up_to_a_date_even_inside_a_session_or_a_file_found_later(config_dir):
    private(config_dir)
    long = Transcript(config_dir).user("early").bash("make")
    long.time = long.time.replace(day=20)
    long.user("late").save()
    found = forget(Selection(before=START_MS + 5 * clock.DAY))
    Transcript(config_dir, day=1).user("restored from a backup").save()
    ingest()
    assert (found.stored, found.shortened, texts()) == (1, 1, ["late"])
    assert [session.started_at > START_MS + clock.DAY for session in Session.objects.all()] == [True]


@committed
def test_after_forgetting_everything_it_reads_only_new_sessions(config_dir):
    private(config_dir)
    forget(Selection(everything=True))
    assert not Project.objects.exists()
    assert ingest().files == 0
    Source.objects.all().delete()  # As when a newer reader goes over every file again.
    Transcript(config_dir).user("new").save()
    ingest()
    assert texts() == ["new"]


@committed
def test_it_takes_quotations_out_of_proposals_and_keeps_decisions(config_dir):
    gone, kept = private(config_dir), Transcript(config_dir, day=1).user("hello").save()
    quoted = {"summary": "zanzibar", "draft": "zanzibar", "edited": "zanzibar", "details": {"quote": "zanzibar"}}
    for state in Proposal.State:
        Proposal.objects.create(
            id=state, kind="candidate", state=state, name="zanzibar", session_ids=[gone.id], **quoted
        )
    Proposal.objects.filter(state="accepted").update(name="terms")
    Proposal.objects.create(id="other", kind="candidate", state="dismissed", draft="hello", session_ids=[kept.id])
    Change.objects.create(kind="new", state="undone", proposal_id="pending", at=1, path="/a", after=b"zanzibar")
    Change.objects.create(kind="new", state="written", proposal_id="accepted", at=1, path="/b", after=b"mine")
    assert forget(Selection(session=gone.id)).kept_files == ["/b"]
    assert "zanzibar" not in str(list(Proposal.objects.values()))
    assert Proposal.objects.get(id="dismissed").state == "dismissed"
    assert Proposal.objects.get(id="other").draft == "hello"
    assert [change.path for change in Change.objects.all()] == ["/b"]


@committed
def test_it_reaches_a_quotation_whose_session_is_not_cited(config_dir):
    gone, kept = private(config_dir), Transcript(config_dir, day=1).user("And run the checks").save()
    for id, rule in (("quoting", "Run the zanzibar checks."), ("common", "and run the")):
        details = {"pattern": {"rules": [{"text": rule}]}}
        Proposal.objects.create(id=id, state="dismissed", draft=rule, session_ids=[kept.id], details=details)
    forget(Selection(session=gone.id))
    assert dict(Proposal.objects.values_list("id", "draft")) == {"quoting": "", "common": "and run the"}


@committed
def test_it_reaches_quotations_from_sessions_that_retention_has_deleted():
    Proposal.objects.create(id="a", state="dismissed", draft="zanzibar", session_ids=["pruned"])
    forget(Selection(everything=True))
    assert Proposal.objects.get().draft == ""


@committed
def test_the_next_ingestion_finishes_an_interrupted_forgetting(data_dir):
    owe_scrub()
    (data_dir / "worker.log").write_text("zanzibar")
    ingest()
    assert (is_scrub_owed(), traces(data_dir, "zanzibar")) == (False, [])


@committed
def test_it_refuses_an_unknown_session_but_not_a_repeat(config_dir):
    session = private(config_dir)
    with pytest.raises(UserError, match="no session"):
        forget(Selection(session=session.id[:3]))
    assert [forget(Selection(session=session.id)).stored for _ in range(2)] == [1, 0]


def test_it_asks_what_to_forget(skilldash):
    done = skilldash("forget", check=False)
    assert done.returncode == 1
    assert "--session ID" in done.stderr


def test_every_table_follows_its_session_or_has_been_thought_of():
    """A new table that holds text from transcripts needs a session, or a line in one of the FORGETTERS."""
    follows = {relation.related_model for relation in Session._meta.related_objects}
    emptied = {"Effect", "LastRefresh", "MinedProject", "StoredPattern", "ViewedCandidate"}
    cleared = {"Ask", "Change", "HookReport", "Project", "Proposal", "Session", "Source"}
    without_text = {"DatedBan", "Tombstone"}
    assert {model.__name__ for model in set(apps.get_models()) - follows} == emptied | cleared | without_text


@committed
@pytest.mark.parametrize(
    ("unstored", "again"),
    [
        ({"exclude_projects": ["/code/zanzibar"]}, {"exclude_projects": []}),
        ({"enabled": False}, {"enabled": True}),
        ({"max_sessions": 1}, {"max_sessions": None}),
    ],
)
@pytest.mark.parametrize("named", ["/code/zanzibar", "zanzibar"])
def test_forgetting_a_project_reaches_what_is_not_stored(config_dir, unstored, again, named):
    for day, cwd in enumerate(("/code/zanzibar", "/code/zanzibar/api", "/code/zanzibar-worktrees/fix")):
        private(config_dir, cwd, day=day)
    private(config_dir, "/code/zanzibar", id="no-uuid")
    Transcript(config_dir, "/code/zanzibar-too", day=9).user("hello").save()
    save_config(unstored)
    ingest()
    assert "4 sessions not stored now will never be read" in outcome_of(forget(Selection(project=named)))
    save_config(again)
    ingest()
    assert texts() == ["hello"]


@committed
@pytest.mark.parametrize("folders", [(".", "api"), ("api", "web")])
def test_forgetting_a_plain_folder_takes_its_subfolders_but_no_repository_in_it(config_dir, project_dir, folders):
    for folder in folders:
        (project_dir / folder).mkdir(exist_ok=True)
        private(config_dir, project_dir / folder, gitBranch="")
    subprocess.run(["git", "init", "-q", project_dir / "other"], check=True)
    Transcript(config_dir, project_dir / "other").user("hello").save()
    assert (forget(Selection(project=str(project_dir))).stored, texts()) == (2, ["hello"])


@committed
def test_forgetting_the_home_folder_takes_no_project_under_it(config_dir, scratch_home):
    private(config_dir, scratch_home)
    Transcript(config_dir, scratch_home / "shop").user("hello").save()
    forget(Selection(project="~"))
    assert texts() == ["hello"]
