import pytest
from django.db.models import Sum

from ingest.batch import record_key
from ingest.models import Reply, Session, Turn
from ingest.pipeline import ingest
from ingest.privacy import tombstones
from tests.ingest.snapshot import snapshot, start_afresh
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db

UNIQUE = "msg_01" + "A" * 22
TEXT = {"type": "text", "text": "Done."}


def line(session, id, output, *, prompt=10, stop="end_turn", usage=None, **fields):
    usage = {"input_tokens": prompt, "output_tokens": output, **(usage or {})}
    message = {"id": id, "model": "claude", "content": [TEXT], "usage": usage, "stop_reason": stop}
    return session.add("assistant", message=message, **fields)


def result(session):
    return session.user([{"type": "tool_result", "tool_use_id": "toolu_1", "content": "ok"}])


def outputs(*sessions):
    for session in sessions:
        session.save()
    ingest()
    return sorted(Reply.objects.values_list("output_tokens", flat=True))


def subagent_of(session, config_dir):
    agent = Transcript(config_dir, id=session.id, isSidechain=True)
    agent.path = session.path.with_suffix("") / "subagents" / "agent-a1.jsonl"
    return agent


@pytest.mark.parametrize("id", ["msg_relay", "chatcmpl-" + "7a" * 12, ""])
def test_a_relays_one_id_counts_in_each_session(config_dir, id):
    outputs(*(line(Transcript(config_dir).user("go"), id, count) for count in (100, 200, 300)))
    assert sorted(Session.objects.values_list("output_tokens", flat=True)) == [100, 200, 300]


@pytest.mark.parametrize("id", ["msg_relay", UNIQUE])
@pytest.mark.parametrize("sign", ["request", "message", "prompt", "ending"])
def test_and_for_each_reply_of_a_session(config_dir, id, sign):
    session = Transcript(config_dir).user("go")
    for count in (100, 200, 300):
        fields = {"request": {"requestId": f"req_{count}"}, "prompt": {"prompt": count}, "ending": {"stop": "tool_use"}}
        line(session, id, count, **{"stop": None, **fields.get(sign, {})})
        session.user("more") if sign == "message" else result(session)
    assert outputs(session) == [100, 200, 300]


@pytest.mark.parametrize("id", ["msg_relay", UNIQUE])
@pytest.mark.parametrize("fields", [{}, {"requestId": "req_1"}])
def test_a_reply_written_in_parts_counts_once_at_its_largest(config_dir, id, fields):
    session = line(Transcript(config_dir).user("go"), id, 0, prompt=0, stop=None, **fields)
    result(line(session, id, 9, stop=None, **fields))
    assert outputs(line(line(session, id, 159, **fields), id, 159, **fields)) == [159]


@pytest.mark.parametrize("id", ["msg_relay", UNIQUE])
def test_a_forks_copies_count_once(config_dir, id):
    session = line(line(Transcript(config_dir).user("go"), id, 100).user("more"), id, 200)
    assert outputs(session, line(session.fork(config_dir).user("other"), id, 300)) == [100, 200, 300]


def test_reading_line_by_line_gives_the_same(config_dir):
    session = Transcript(config_dir)
    for count in (100, 200):
        outputs(session.user("go"))
        outputs(line(session, "msg_relay", 1, stop=None))
        outputs(line(session, "msg_relay", count))
    in_parts = snapshot()
    start_afresh()
    assert outputs() == [100, 200]
    assert snapshot() == in_parts


def test_a_side_questions_replay_is_not_counted_again(config_dir):
    session = line(Transcript(config_dir).user("go"), UNIQUE, 100, requestId="req_1")
    aside = line(subagent_of(session, config_dir), UNIQUE, 100, requestId="req_2")
    assert outputs(session, line(aside, "msg_01" + "B" * 22, 7)) == [7, 100]
    assert Session.objects.get().output_tokens == 100


def test_an_advisors_tokens_are_added_and_no_other_iterations(config_dir):
    iterations = [{"type": "message", "output_tokens": 100}, {"type": "advisor_message", "output_tokens": 7000}]
    session = line(Transcript(config_dir).user("go"), UNIQUE, 100, usage={"iterations": iterations})
    assert outputs(line(session, UNIQUE, 100, usage={"iterations": iterations})) == [7100]


def test_a_null_among_the_counts_costs_no_other(config_dir):
    usage = {"cache_read_input_tokens": None, "iterations": None}
    assert outputs(line(Transcript(config_dir).user("go"), UNIQUE, 100, usage=usage, requestId=None)) == [100]


@pytest.mark.parametrize("has_file", [True, False])
def test_a_subagents_tokens_in_progress_records_count_once(config_dir, has_file):
    session = Transcript(config_dir).user("go")
    agent = line(subagent_of(session, config_dir), UNIQUE, 40)
    session.add("progress", data={"type": "agent_progress", "agentId": "a1", "message": agent.records[-1]})
    outputs(session, *[agent] * has_file)
    assert Reply.objects.filter(agent="a1").aggregate(all=Sum("output_tokens")) == {"all": 40}
    assert Session.objects.get().output_tokens == 0


def test_a_reply_that_was_forgotten_under_its_id_stays_out_of_a_fork(config_dir):
    session = line(Transcript(config_dir).user("go"), "chatcmpl-1", 100)
    tombstones.bury_records([record_key("turn", session.records[0]["uuid"]), record_key("reply", "chatcmpl-1")])
    assert outputs(line(session.fork(config_dir).user("other"), "chatcmpl-2", 200)) == [200]
    assert Turn.objects.count() == 1
