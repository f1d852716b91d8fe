import pytest

from ingest.models import Activation, AgentRun, Call, Session
from ingest.pipeline import ingest
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db


def test_a_typed_skill_followed_by_its_call_is_one_activation(config_dir):
    Transcript(config_dir).command("commit").skill("commit").bash("git commit").save()
    ingest()
    assert Activation.objects.values_list("skill", "route", "calls").get() == ("commit", "typed", 1)


def test_an_unknown_skill_is_no_activation(config_dir):
    Transcript(config_dir).user("go").call("Skill", {"skill": "ship"}, "Unknown skill: ship", error=True).save()
    ingest()
    assert not Activation.objects.exists()
    assert Call.objects.values_list("target", "outcome").get() == ("ship", "failed")


def test_an_activation_covers_the_work_up_to_the_next(config_dir):
    session = Transcript(config_dir).user("go").bash("ls").skill("build").bash("make", error=True).bash("make")
    session.skill("ship").bash("git push").user("next").bash("ls").save()
    ingest()
    assert list(Activation.objects.order_by("at").values_list("calls", "failed_calls")) == [(2, 1), (1, 0)]


@pytest.mark.parametrize("tool", ["Task", "Agent"])
@pytest.mark.parametrize("folder", ["", "{id}/subagents", "{id}/subagents/workflows/w1"])
def test_subagent_files_belong_to_their_parent_wherever_they_lie(config_dir, tool, folder):
    parent = Transcript(config_dir).user("go")
    parent.call(tool, {"subagent_type": "reviewer"}, toolUseResult={"status": "completed", "agentId": "a1"}).save()
    child = Transcript(config_dir, id=parent.id, isSidechain=True).user("Review it").read("a.py").read("b.py")
    child.path = parent.path.parent / folder.format(id=parent.id) / "agent-a1.jsonl"
    child.save()
    ingest()
    assert Session.objects.get().id == parent.id
    assert AgentRun.objects.values_list("agent_type", "outcome", "calls").get() == ("reviewer", "completed", 2)
    assert Call.objects.filter(agent="").count() == 1


def test_a_subagent_without_its_parent_is_kept_but_is_no_session(config_dir):
    child = Transcript(config_dir, isSidechain=True).user("Review it").read("a.py").reply("Fine.")
    child.path = child.path.with_name("agent-a1.jsonl")
    child.save()
    ingest()
    assert not Session.objects.listed().exists()
    assert AgentRun.objects.values_list("outcome", "calls").get() == ("completed", 1)


def test_a_background_run_is_unfinished_until_its_end_is_reported(config_dir):
    session = Transcript(config_dir).user("go").agent("reviewer", "async_launched", agentId="a1").save()
    ingest()
    assert AgentRun.objects.values_list("outcome", "duration_ms").get() == ("unfinished", None)
    session.user("<task-notification><task-id>a1</task-id><status>failed</status></task-notification>").save()
    ingest()
    assert AgentRun.objects.values_list("outcome", "duration_ms", "background").get() == ("failed", 10_000, True)


def test_a_failure_hidden_by_a_pipe_is_noted_but_not_taken_for_proof(config_dir):
    session = Transcript(config_dir).user("go").bash("pytest | tail -1", "2 failed, 3 passed")
    session.bash("pytest", "error: expected, and printed on purpose").bash("pytest -q | tail", "0 failed").save()
    ingest()
    found = list(Call.objects.order_by("at").values_list("outcome", "output"))
    assert found == [("ok", "2 failed, 3 passed"), ("ok", ""), ("ok", "")]
