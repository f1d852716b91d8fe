import pytest

from detection.models import Proposal
from ingest import clock
from ingest.config_file import save_config
from ingest.models import Call, HookReport, Session, Source, Turn
from ingest.pipeline import ingest
from ingest.privacy.retention import prune
from tests.hooks.events import leave_note, payload
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db(transaction=True)


def opt_out(data_dir, session, source="startup"):
    leave_note(data_dir, payload("SessionStart", session.id, source=source), SKILLDASH_HOOK_PROFILE="minimal")


def texts():
    return sorted(Turn.objects.values_list("text", flat=True))


def listed():
    return sorted(Session.objects.listed().values_list("project__path", flat=True))


def test_a_minimal_session_is_never_stored_or_named(config_dir, data_dir):
    session = Transcript(config_dir).user("private").bash("make")
    opt_out(data_dir, session)
    ingest()
    session.save()
    agent = Transcript(config_dir, id=session.id, isSidechain=True).user("job").bash("ls")
    agent.path = session.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    agent.save()
    ingest()
    assert (Session.objects.count(), Call.objects.count()) == (0, 0)
    assert session.id not in str(list(Source.objects.values()))
    assert ingest().files == 0


def test_a_later_hook_does_not_name_a_minimal_session(config_dir, data_dir):
    opt_out(data_dir, session := Transcript(config_dir))
    ingest()
    leave_note(data_dir, payload("SessionStart", session.id, source="resume"))
    ingest()
    assert not HookReport.objects.exists()


def test_a_late_marker_purges_what_was_read(config_dir, data_dir):
    session = Transcript(config_dir).user("private").save()
    ingest()
    Proposal.objects.create(id="a", draft="private", session_ids=[session.id])
    opt_out(data_dir, session, "resume")
    ingest()
    assert (texts(), Proposal.objects.count()) == ([], 0)


def test_a_fork_of_a_minimal_session_keeps_only_its_own_part(config_dir, data_dir):
    original = Transcript(config_dir).user("private").bash("make").save()
    original.fork(config_dir).user("public").save()
    opt_out(data_dir, original)
    ingest()
    assert (texts(), Call.objects.count()) == (["public"], 0)


@pytest.mark.parametrize("source", ["fork", "resume"])
def test_a_minimal_fork_takes_nothing_from_its_original(config_dir, data_dir, source):
    original = Transcript(config_dir).user("public").bash("make").save()
    opt_out(data_dir, original.fork(config_dir).user("private").save(), source)
    ingest()
    assert (texts(), Call.objects.count()) == (["public"], 1)


def test_it_warns_that_the_variable_needs_the_hook(monkeypatch):
    monkeypatch.setenv("SKILLDASH_HOOK_PROFILE", "minimal")
    assert "no hook is installed" in ingest().warnings[0]


def test_nothing_is_read_when_it_is_switched_off(config_dir, data_dir):
    session = Transcript(config_dir).user("hello").save()
    save_config({"enabled": False})
    leave_note(data_dir, payload("SessionEnd", session.id, transcript_path=str(session.path)))
    assert "`enabled` is false" in ingest([session.path]).warnings[0]
    assert texts() == []


def test_an_excluded_project_is_not_read_until_it_is_included_again(config_dir):
    for cwd in ("/code/secret/api", "/code/secret-worktrees/fix", "/code/secrets"):
        Transcript(config_dir, cwd).user(cwd).save()
    save_config({"exclude_projects": ["/code/secret"]})
    ingest()
    assert texts() == ["/code/secrets"]
    assert ingest().files == 0
    save_config({"exclude_projects": []})
    ingest()
    assert len(texts()) == 3


@pytest.mark.parametrize("place", ["{}/subagents/agent-a1.jsonl", "agent-a1.jsonl"])
def test_a_subagent_that_ran_outside_an_excluded_project_is_not_read(config_dir, place):
    session = Transcript(config_dir, "/code/secret").user("private").bash("cd /code/scratch").save()
    agent = Transcript(config_dir, "/code/scratch", id=session.id, isSidechain=True).user("job").bash("make")
    agent.path = session.path.parent / place.format(session.id)
    agent.save()
    save_config({"exclude_projects": ["/code/secret"]})
    ingest()
    assert (Session.objects.count(), Call.objects.count()) == (0, 0)


def test_excluding_hides_what_is_stored_and_pauses_its_reading(config_dir):
    session = Transcript(config_dir).user("one").save()
    ingest()
    save_config({"exclude_projects": ["/code/shop"]})
    session.user("two").save()
    ingest()
    assert (listed(), texts()) == ([], ["one"])
    save_config({"exclude_projects": []})
    ingest()
    assert (listed(), texts()) == (["/code/shop"], ["one", "two"])


def test_observations_outlive_their_transcripts(config_dir):
    session = Transcript(config_dir).user("one").save()
    ingest()
    session.path.unlink()
    ingest()
    assert texts() == ["one"]


def test_retention_keeps_the_newest_sessions_and_every_proposal(config_dir):
    sessions = [Transcript(config_dir, day=day).user(f"day {day}").save() for day in range(3)]
    Proposal.objects.create(id="a", draft="day 0", session_ids=[sessions[0].id])
    save_config({"max_sessions": 2})
    ingest()
    assert (texts(), Proposal.objects.get().draft) == (["day 1", "day 2"], "day 0")
    assert ingest().files == 0
    save_config({"max_sessions": None})
    ingest()
    assert len(texts()) == 3


def test_retention_by_age_goes_by_a_sessions_end(config_dir):
    for day in (0, 20):
        Transcript(config_dir, day=day).user(f"day {day}").save()
    ingest()
    now = Session.objects.latest("ended_at").ended_at + 20 * clock.DAY
    assert prune(save_config({"max_age_days": 30}), now) == 1
    assert texts() == ["day 20"]
