"""What older rules let through is cleaned out."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import connection

from detection.models import Ask, Proposal, StoredPattern
from detection.safety import skill_problems
from ingest import redaction
from ingest.models import Call, Project, Session, Turn
from ingest.pipeline import ingest
from ingest.privacy import sweep
from ingest.search import holding, parse_query
from ingest.secrets import paths
from ingest.transcripts import tool_uses
from skilldash.models import Change
from skilldash.updating import update
from tests.privacy.traces import traces
from tests.secrets.forms import made_up
from tests.transcripts import Transcript

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]

SECRET = "zanzibar" + "77"
LOGIN = f"log in with admin@shop.example / {SECRET}"


@pytest.fixture
def older_rules(monkeypatch):
    @contextmanager
    def in_force():
        with monkeypatch.context() as patch:
            patch.setattr(redaction, "_spans", lambda text: [])
            forget_answers()
            yield
        forget_answers()
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA user_version = 0")

    def forget_answers():
        for cached in (tool_uses._shell, tool_uses._target, paths._masked_name, paths._masked_spelling):
            cached.cache_clear()

    return in_force


def left_of(data_dir, text=SECRET):
    return traces(data_dir, text) + traces(Path(connection.settings_dict["NAME"]).parent, text)


def habit(config_dir):
    for day in range(6):
        session = Transcript(config_dir, day=day).user(f"{LOGIN} and check that the checkout page works")
        session.bash(f"echo {SECRET} | sudo -S make seed", LOGIN, error=True).reply(LOGIN)
        session.bash(f"DB_PASS={SECRET} npx playwright test checkout").edit("a.py", "", f'DB_PASS = "{SECRET}"')
        session.call("mcp__browser__type", {"element": "Password", "ref": "e2", "text": SECRET}).reply(LOGIN)
        session.call("Agent", {"subagent_type": "tester", "description": LOGIN}).command("ship", LOGIN)
        session.add("ai-title", aiTitle=LOGIN).add("queue-operation", operation="enqueue", content=LOGIN).save()


@pytest.mark.parametrize("gone", [True, False], ids=["transcripts gone", "transcripts there"])
def test_no_trace_is_left_and_nothing_else_is_lost(config_dir, data_dir, older_rules, gone):
    with older_rules():
        habit(config_dir)
        update()
        Ask.objects.create(started_at=0, outcome={"dropped": [SECRET]})
        (data_dir / "backups").mkdir(exist_ok=True)
        (data_dir / "backups" / "skilldash-1.sqlite3").write_text(SECRET)
    assert SECRET in Proposal.objects.first().draft
    assert Session.objects.filter(holding(parse_query(SECRET))).count() == 6
    rows = Turn.objects.count(), Call.objects.count(), set(Proposal.objects.values_list("id", flat=True))
    if gone:
        shutil.rmtree(config_dir / "projects")
    ingest()
    assert left_of(data_dir) == []
    assert (Turn.objects.count(), Call.objects.count(), set(Proposal.objects.values_list("id", flat=True))) == rows
    update()
    assert StoredPattern.objects.exists()
    assert Session.objects.filter(holding(parse_query("checkout"))).count() == 6
    assert left_of(data_dir) == []


def test_a_decision_stays_and_its_draft_is_still_a_skill(config_dir, older_rules):
    with older_rules():
        Transcript(config_dir).user(LOGIN).save()
        ingest()
    name = f"log-in-{SECRET}"
    draft = f'---\nname: {name}\ndescription: "Use for admin, {SECRET}"\n---\n\nType {SECRET.title()}.\n'
    Proposal.objects.create(id="a", name=name, draft=draft, edited=f"{draft}password: mine\n", state="deferred")
    ingest()
    kept = Proposal.objects.get()
    assert (kept.name, kept.state) == ("log-in-redacted", "deferred")
    assert SECRET not in f"{kept.draft} {kept.edited}".lower()
    assert kept.edited.endswith("password: mine\n")
    assert skill_problems(kept.draft, kept.name) == []


def test_a_draft_is_cleaned_after_its_sessions_are_pruned_but_not_the_files_own_lines(tmp_path, older_rules):
    (file := tmp_path / "SKILL.md").write_text("Run with DB_PASS=local123.\n")
    with older_rules():
        Proposal.objects.create(id="a", kind="refinement", target=file, draft=f"{file.read_text()}{LOGIN}\n")
    ingest()
    assert Proposal.objects.get().draft == "Run with DB_PASS=local123.\nlog in with admin@shop.example / [redacted]\n"


def test_the_journal_keeps_only_what_undo_needs(older_rules):
    with older_rules():
        proposal = Proposal.objects.create(id="a", draft=LOGIN, state="accepted")
        for state in ("written", "undone"):
            Change.objects.create(kind="new", state=state, proposal=proposal, at=0, after=LOGIN.encode())
    ingest()
    assert [(each.state, bytes(each.after)) for each in Change.objects.all()] == [("written", LOGIN.encode())]


def test_pastes_stay_marked(config_dir, older_rules):
    with older_rules():
        Transcript(config_dir).user(f'{LOGIN} <pasted_content id="1">\nthe log\n</pasted_content id="1"> why?').save()
        ingest()
    ingest()
    turn = Turn.objects.get()
    assert [turn.text[start:end] for start, end in turn.pasted] == ["the log"]
    assert turn.text == "log in with admin@shop.example / [redacted] the log why?"


def test_marks_that_an_older_reader_left_in_the_text_become_spans(config_dir, older_rules):
    with older_rules():
        Transcript(config_dir).user("go").save()
        ingest()
        Turn.objects.update(text='do <pasted_content id="3c13">\nthe list\n</pasted_content id="3c13">')
    ingest()
    assert list(Turn.objects.values_list("text", "pasted")) == [("do the list", [[3, 11]])]


def test_a_plain_word_goes_from_the_steps_of_its_own_command(config_dir, data_dir, older_rules):
    with older_rules():
        Transcript(config_dir).user("go").bash("printf marmalade | sudo -S make install").save()
        ingest()
    ingest()
    assert left_of(data_dir, "marmalade") == []


def test_folders_are_cleaned_and_their_files_are_not_read_twice(config_dir, data_dir, older_rules):
    keys = [made_up(40, seed=seed) for seed in range(2)]
    with older_rules():
        for key in keys:
            Transcript(config_dir, f"/code/gsk_{key}").user("go").save()
        ingest()
    assert ingest().files == 0
    paths = Project.objects.filter(merged_into=None).values_list("path", flat=True)
    assert [path.rpartition("-")[0] for path in paths] == ["/code/[redacted]"] * 2
    assert left_of(data_dir, keys[0]) == left_of(data_dir, keys[1]) == []


def test_it_is_done_once_for_each_change_of_the_rules(config_dir, data_dir, older_rules, monkeypatch):
    with older_rules():
        Transcript(config_dir).user("go").save()
        ingest()
    (data_dir / "backups").mkdir(exist_ok=True)
    (backup := data_dir / "backups" / "skilldash-1.sqlite3").touch()
    sweeps, real = [], sweep.sweep
    monkeypatch.setattr(sweep, "sweep", lambda: sweeps.append(real()))
    ingest(), ingest()
    assert len(sweeps) == 1
    assert backup.exists()


def test_an_interrupted_sweep_is_done_again_in_full(config_dir, data_dir, older_rules, settings):
    with older_rules():
        habit(config_dir)
        update()
    redactors, settings.REDACTORS = settings.REDACTORS, ["builtins.len"]
    with pytest.raises(TypeError):
        ingest()
    settings.REDACTORS = redactors
    ingest()
    assert left_of(data_dir) == []
