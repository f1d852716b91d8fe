import json
import os
import shlex
import subprocess
import sys

import pytest

from ingest.hooks import registration
from ingest.models import HookReport, Session
from ingest.pipeline import ingest
from tests.hooks.events import fire, leave_note, notes, payload, wait_for_worker
from tests.transcripts import Transcript

PYTHON = shlex.quote(sys.executable)
ENTRANCES = {
    "registered": None,
    "hook": f"{PYTHON} -m skilldash ingest --hook",
    "plain": f"{PYTHON} -m skilldash ingest",
}


@pytest.mark.parametrize("entrance", ENTRANCES)
def test_it_notes_any_event_in_silence(busy_worker, data_dir, entrance):
    text = payload("PostToolUse", tool_input={"command": "echo hunter2"}, tool_response="}" * 3_000_000, n=[1.5, None])
    done = fire(text, command=ENTRANCES[entrance], **_as_hook())
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    [note] = notes(data_dir)
    assert note.keys() == {"at", "hook_event_name", "session_id"}


@pytest.mark.parametrize("entrance", ["registered", "hook"])
@pytest.mark.parametrize(
    "text", ["", "{", "[]", "not json", '{"session_id": 5}', '{"a": "\\u12"}', "[" * 10**5], ids=len
)
def test_it_exits_zero_on_a_bad_payload(busy_worker, data_dir, entrance, text):
    done = fire(text, command=ENTRANCES[entrance])
    assert (done.returncode, done.stdout, done.stderr, notes(data_dir)) == (0, "", "", [])


def test_it_exits_zero_when_the_data_folder_is_unusable(tmp_path):
    (tmp_path / "file").touch()
    done = fire(payload(), command=ENTRANCES["hook"], SKILLDASH_HOME=str(tmp_path / "file" / "data"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_it_imports_nothing_slow(busy_worker):
    done = fire(payload("SessionStart"), command=f"{PYTHON} -X importtime -m skilldash ingest --hook")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "ingest.hooks.hook" in imported
    assert not imported & {"django", "json", "pydantic", "subprocess"}


def test_it_does_not_wait_for_the_end_of_its_input(busy_worker, data_dir):
    with subprocess.Popen(["sh", "-c", ENTRANCES["plain"]], stdin=subprocess.PIPE, env=_as_hook()) as hook:
        hook.stdin.write(payload().encode())
        hook.stdin.flush()
        assert hook.wait(60) == 0
    assert len(notes(data_dir)) == 1


def _as_hook():
    return {**os.environ, "CLAUDE_PROJECT_DIR": "/code/shop"}


def test_plain_ingest_does_not_hang_on_an_idle_input():
    with subprocess.Popen(["sh", "-c", ENTRANCES["plain"]], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as plain:
        assert plain.wait(120) == 0
        assert b"Files read: 0" in plain.stdout.read()


def test_it_works_with_a_space_in_the_interpreters_path_and_no_python_on_the_path(
    busy_worker, data_dir, tmp_path, monkeypatch
):
    python = tmp_path / "it's my $python"
    python.symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    line = ["/bin/sh", "-c", registration.hook_command()]
    assert subprocess.run(line, input=payload(), text=True, env={"PATH": ""}).returncode == 0
    assert len(notes(data_dir)) == 1


@pytest.mark.parametrize("gone", ["interpreter", "product"])
def test_it_blocks_nothing_once_uninstalled(tmp_path, monkeypatch, gone):
    if gone == "interpreter":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    else:
        monkeypatch.setattr(registration, "installation", lambda: str(tmp_path / "gone"))
    done = fire(payload("UserPromptSubmit"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_minimal_profile_notes_only_the_opt_out(busy_worker, data_dir):
    fire(payload("SessionStart", source="startup", transcript_path="/a/b.jsonl"), SKILLDASH_HOOK_PROFILE="minimal")
    [note] = notes(data_dir)
    assert note.keys() == {"at", "session_id", "opt_out"}


def test_the_worker_ingests_a_transcript_from_any_config_folder(skilldash, data_dir, tmp_path):
    session = Transcript(tmp_path / "elsewhere").user("hello").bash("make").save()
    fire(payload("SessionEnd", session.id, reason="logout", transcript_path=str(session.path)))
    wait_for_worker(data_dir)
    assert (data_dir / "worker.log").read_text() == ""
    assert notes(data_dir) == []
    assert [each["reason"] for each in json.loads(skilldash("sessions", "--json").stdout)] == ["logout"]


def test_a_failing_worker_logs_why_and_keeps_the_notes(data_dir):
    data_dir.mkdir()
    (data_dir / "config.yaml").write_text("threshold: many")
    fire(payload())
    wait_for_worker(data_dir)
    assert "threshold" in (data_dir / "worker.log").read_text()
    assert len(notes(data_dir)) == 1


@pytest.mark.django_db
def test_the_first_start_and_the_last_end_count_even_before_the_transcript_exists(config_dir, data_dir):
    session = Transcript(config_dir).user("hello").reply("Hi.")
    leave_note(data_dir, payload("SessionStart", session.id, source="clear"))
    ingest()
    session.save()
    for event, fields in [
        ("SessionEnd", {"reason": "other"}),
        ("SessionStart", {"source": "resume"}),
        ("SessionEnd", {"reason": "prompt_input_exit"}),
    ]:
        leave_note(data_dir, payload(event, session.id, **fields))
    (data_dir / "spool" / "0-0.json").write_text("{damaged")
    ingest()
    assert list(Session.objects.values_list("source", "reason")) == [("clear", "prompt_input_exit")]
    assert not HookReport.objects.exists()
    assert notes(data_dir) == []


def test_a_plain_ingest_knows_a_waiting_payload_by_its_content(busy_worker, data_dir, tmp_path):
    (waiting := tmp_path / "payload.json").write_text(payload())
    done = fire("", command=f"{ENTRANCES['plain']} < {shlex.quote(str(waiting))}")
    assert (done.returncode, done.stdout, len(notes(data_dir))) == (0, "", 1)
