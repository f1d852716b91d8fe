"""The two forms of an entry, and the Pythons and disks that the hooks must cope with."""

import json
import os
import sys
from pathlib import Path

import pytest

from ingest.guards.entries import guard_program
from ingest.guards.guard import Guard
from ingest.hooks import launch, registration
from ingest.hooks.registration import handlers, hook_program, is_outdated, with_hooks, without_hooks
from ingest.models import Session
from ingest.pipeline import ingest
from tests.hooks.events import fire, leave_note, notes, payload
from tests.transcripts import Transcript

PATH = Path("settings.json")
# Each runs before the hook's own code.
OTHER_PYTHONS = {
    "no _json": "import sys; sys.modules['_json'] = None; ",
    "another _json": "import _json; del _json.make_scanner; _json.encode_basestring_ascii = None; ",
    "a scanner that asks for more": "import _json; real = _json.make_scanner; "
    "_json.make_scanner = lambda context: (context.memo, real(context))[1]; ",
}
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "


def after(prelude, program):
    words = program.direct.words
    return [*words[:4], prelude + words[4], *words[5:]]


def used(config_dir, *versions):
    for version in versions:
        Transcript(config_dir, version=version).user("hello").save()


@pytest.mark.parametrize(
    ("versions", "windows", "has_args"),
    [
        (["2.1.139"], False, True),
        (["2.10.0", "3.0.1-beta"], True, True),
        (["2.1.358", "2.1.138"], True, False),
        (["unknown"], False, False),
        ([], True, True),
    ],
)
def test_it_uses_args_where_the_client_has_them(config_dir, monkeypatch, versions, windows, has_args):
    monkeypatch.setattr(launch, "_is_windows", lambda: windows)
    used(config_dir, *versions)
    settings = json.loads(installed := with_hooks(b"{}", PATH))
    assert {"args" in hook for hook in handlers(settings).values()} == {has_args}
    assert (is_outdated(settings), without_hooks(installed, PATH)) == (False, b"{}")


@pytest.mark.parametrize("windows", [False, True])
def test_a_shell_line_stays_except_where_there_may_be_no_shell(config_dir, monkeypatch, windows):
    old = with_hooks(b"{}", PATH)
    used(config_dir, "2.1.358")
    monkeypatch.setattr(launch, "_is_windows", lambda: windows)
    assert (is_outdated(json.loads(old)), with_hooks(old, PATH) != old) == (windows, windows)
    assert without_hooks(old, PATH) == b"{}"


def test_with_args_it_notes_an_event_from_any_path(busy_worker, data_dir, tmp_path, monkeypatch):
    (python := tmp_path / "it's my $python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    assert fire(payload(), command=hook_program().direct.words).returncode == 0
    assert len(notes(data_dir)) == 1


def test_with_args_it_is_silent_once_the_product_is_gone(monkeypatch):
    monkeypatch.setattr(registration, "installation", lambda: "/gone")
    done = fire(payload(), command=hook_program().direct.words)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("python", OTHER_PYTHONS)
def test_both_hooks_work_whatever_becomes_of_the_private_half_of_json(busy_worker, data_dir, tmp_path, python):
    fire(payload(session='é"\n'), command=after(OTHER_PYTHONS[python], hook_program()))
    assert [note["session_id"] for note in notes(data_dir)] == ['é"\n']
    (path := tmp_path / "no-npm.local.json").write_text(Guard(mode="stop", commands=("npm",), message="Né.").text)
    call = payload(tool_name="Bash", tool_input={"command": "npm ci"})
    answer = json.loads(fire(call, command=after(OTHER_PYTHONS[python], guard_program(path))).stdout)
    assert answer["hookSpecificOutput"]["permissionDecisionReason"].endswith("Né.")


def test_reading_a_payload_imports_nothing_slow_on_this_python(busy_worker, data_dir):
    python, *rest = hook_program().direct.words
    done = fire(payload(n=[1]), command=[python, "-X", "importtime", *rest])
    assert len(notes(data_dir)) == 1
    assert "re" not in {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
@pytest.mark.django_db(transaction=True)
def test_an_opt_out_holds_on_a_disk_without_room_for_one_byte(config_dir, data_dir):
    session = Transcript(config_dir).user("private").save()
    start, cramped = payload("SessionStart", session.id), after(NO_ROOM, hook_program())
    done = leave_note(data_dir, start, command=cramped, SKILLDASH_HOOK_PROFILE="minimal")
    assert {file.stat().st_size for file in (data_dir / "spool").iterdir()} == {0}
    ingest()
    assert (done.returncode, done.stdout, Session.objects.count()) == (0, "", 0)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("resumed", [False, True])
def test_with_no_room_for_a_file_it_tells_the_user_and_the_transcript_remembers(config_dir, tmp_path, resumed):
    session = Transcript(config_dir).user("private").save()
    if resumed:
        ingest()
    (tmp_path / "file").touch()
    unwritable = {"SKILLDASH_HOME": str(tmp_path / "file" / "data"), "SKILLDASH_HOOK_PROFILE": "minimal"}
    said = json.loads(fire(payload("SessionStart", session.id), **unwritable).stdout)["systemMessage"]
    session.add("attachment", attachment={"type": "hook_system_message", "content": said}).user("more").save()
    Transcript(config_dir, day=1).user(f"What does this mean: {said}").save()
    ingest()
    assert (Session.objects.count(), Session.objects.filter(id=session.id).exists()) == (1, False)
