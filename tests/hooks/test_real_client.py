"""The installed hooks under Claude Code itself, which talks to a scripted model on loopback."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from ingest.hooks.waking import installation
from tests.hooks.events import wait_for_worker
from tests.shared import shared_path

CLIENT = os.environ.get("SKILLDASH_TEST_CLIENT")
pytestmark = pytest.mark.skipif(not CLIENT, reason="SKILLDASH_TEST_CLIENT names no Claude Code binary")

PYTHON = shlex.quote(sys.executable)
SCRIPTS = {"List the shop": [[{"tool": "Bash", "input": {"command": "ls"}}], "Listed."]}
NOTICE = {"/tmp/demo/shop/": [1, "skilldash: NOTICE-FOR-THE-USER"]}


def run_client(work, *runs):
    environment = {"SKILLDASH_HOME": "/tmp/demo/data", "PYTHONPATH": installation()}
    scenario = {"dump_hooks": False, "env": environment, "scripts": SCRIPTS, "runs": runs}
    (work / "scenario.json").write_text(json.dumps(scenario))
    harness = [sys.executable, shared_path("real-client/run.py"), work / "scenario.json", work]
    done = subprocess.run([*harness, "--client", CLIENT, "--keep", installation()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_session_is_read_by_itself_and_a_minimal_one_never(tmp_path, data_dir, skilldash):
    run_client(
        tmp_path,
        {"sh": f"{PYTHON} -m skilldash hooks install"},
        {"turns": ["List the shop"], "files": {"/tmp/demo/data/notices/notices.json": NOTICE}},
        {"turns": ["List the shop in private"], "env": {"SKILLDASH_HOOK_PROFILE": "minimal"}},
    )
    wait_for_worker(data_dir)
    [session] = json.loads(skilldash("sessions", "--json").stdout)
    assert (session["source"], session["reason"], session["metrics"]["toolCalls"]) == ("startup", "other", 1)
    assert len(list((tmp_path / "config/projects").glob("*/*.jsonl"))) == 2
    assert "NOTICE-FOR-THE-USER" in (tmp_path / "out/run1.log").read_text()
    assert "NOTICE-FOR-THE-USER" not in (tmp_path / "out/requests.jsonl").read_text()


def test_a_hook_left_behind_blocks_nothing(tmp_path):
    orphan = "sed -i 's|/python|/gone|g' $CLAUDE_CONFIG_DIR/settings.json"
    run_client(tmp_path, {"sh": f"{PYTHON} -m skilldash hooks install && {orphan}"}, {"turns": ["List the shop"]})
    events = [json.loads(line) for line in (tmp_path / "out/run1.log").read_text().splitlines() if line[:1] == "{"]
    assert [each["exit_code"] for each in events if each.get("subtype") == "hook_response"] == [0]
    assert [each["result"] for each in events if each["type"] == "result"] == ["Listed."]


INSTALL = {"sh": f"{PYTHON} -m skilldash hooks install"}
SHOW_VERSION = {"turns": ["List the shop"]}  # The form of an entry goes by the version in the transcripts.


def test_an_entry_with_args_notes_sessions_and_opt_outs(tmp_path, data_dir, skilldash):
    private = {"turns": ["List the shop in private"], "env": {"SKILLDASH_HOOK_PROFILE": "minimal"}}
    run_client(tmp_path, SHOW_VERSION, INSTALL, {"turns": ["List the shop"]}, private)
    wait_for_worker(data_dir)
    assert (tmp_path / "config/settings.json").read_text().count('"args"') == 2
    assert [each["text"] for each in json.loads(skilldash("messages", "--json").stdout)] == ["List the shop"] * 2


def test_an_entry_with_args_that_is_left_behind_blocks_nothing(tmp_path):
    orphan = {"sh": "sed -i 's|/python|/gone|g' $CLAUDE_CONFIG_DIR/settings.json"}
    run_client(tmp_path, SHOW_VERSION, INSTALL, orphan, {"turns": ["List the shop"]})
    assert '"result":"Listed."' in (tmp_path / "out/run3.log").read_text()


def test_an_opt_out_that_cannot_be_saved_is_kept_by_the_transcript(tmp_path, data_dir, skilldash):
    (tmp_path / "file").touch()
    unwritable = {"SKILLDASH_HOOK_PROFILE": "minimal", "SKILLDASH_HOME": "/tmp/demo/file/data"}
    run_client(tmp_path, SHOW_VERSION, INSTALL, {"turns": ["List the shop in private"], "env": unwritable})
    skilldash("ingest")
    assert [each["text"] for each in json.loads(skilldash("messages", "--json").stdout)] == ["List the shop"]
    assert "could not save" in (tmp_path / "out/run2.log").read_text()
    assert "could not save" not in (tmp_path / "out/requests.jsonl").read_text()
