"""A guard from proposal to stopped call, under Claude Code itself, which talks to a scripted model on loopback."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from ingest.hooks.waking import installation
from tests.guards.shop import Shop
from tests.shared import shared_path
from tests.transcripts import Transcript

CLIENT = os.environ.get("SKILLDASH_TEST_CLIENT")
pytestmark = [
    pytest.mark.skipif(not CLIENT, reason="SKILLDASH_TEST_CLIENT names no Claude Code binary"),
    pytest.mark.slow,
]

PYTHON = shlex.quote(sys.executable)
SKILLDASH = f"{PYTHON} -m skilldash"
ALLOWING = ["--allowedTools", "Bash"]
COUNT = """
import os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
django.setup()
from skilldash.guards.catalogue import rows
print("stopped", rows()[0].stopped)
"""


def run_guarded(work, mode, lines, *, args=ALLOWING, then="true", version="2.1.358"):
    """The rule bans `touch`, so the files that appear show which calls ran."""
    Shop(work / "config", work / "shop").write("Never run `touch`; use `install` instead.\n")
    for day in range(3):
        Transcript(work / "config", "/tmp/demo/shop", day=day, version=version).user(f"Task {day}").bash(
            "touch old"
        ).save()
    runs = [
        {"sh": f"{SKILLDASH} discover && {SKILLDASH} suggest --accept no-touch --mode {mode} && {then}"},
        {"args": args, "turns": ["Make the files"]},
        {"sh": f"{SKILLDASH} ingest; {SKILLDASH} doctor; {PYTHON} -c {shlex.quote(COUNT)}"},
    ]
    script = [*([{"tool": "Bash", "input": {"command": line}}] for line in lines), "Done."]
    environment = {"SKILLDASH_HOME": "/tmp/demo/data", "PYTHONPATH": installation()}
    scenario = {"dump_hooks": False, "env": environment, "scripts": {"Make the files": script}, "runs": runs}
    (work / "scenario.json").write_text(json.dumps(scenario))
    harness = [sys.executable, shared_path("real-client/run.py"), work / "scenario.json", work]
    done = subprocess.run([*harness, "--client", CLIENT, "--keep", installation()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return sorted(path.stem for path in (work / "shop").glob("*.made"))


def test_it_stops_the_command_lets_a_mention_through_and_is_counted(tmp_path):
    stopped = ["touch a.made", "cd . && A=1 touch b.made | cat", "timeout 5 touch c.made", "echo $(touch d.made)"]
    mentions = ["echo touch > e.made", "for w in touch; do echo $w > f.made; done", "cat <<E > g.made\ntouch x\nE"]
    assert run_guarded(tmp_path, "stop", stopped + mentions) == ["e", "f", "g"]
    assert "The user's rule: Never run `touch`; use `install`" in (tmp_path / "out/requests.jsonl").read_text()
    assert "was run, and stopped `touch`" in (tmp_path / "out/run2.log").read_text()
    assert "stopped 4" in (tmp_path / "out/run2.log").read_text()


@pytest.mark.parametrize(("args", "made"), [(ALLOWING, ["a"]), (["--permission-mode", "default"], [])])
def test_a_reminder_reaches_the_model_and_leaves_permission_to_the_client(tmp_path, args, made):
    assert run_guarded(tmp_path, "remind", ["touch a.made"], args=args) == made
    assert "it breaks a rule" in (tmp_path / "out/requests.jsonl").read_text()


def test_a_guard_left_behind_blocks_nothing(tmp_path):
    orphan = "sed -i 's|/python|/gone|g' .claude/settings.local.json"
    assert run_guarded(tmp_path, "stop", ["touch a.made"], then=orphan) == ["a"]


def test_an_entry_for_an_older_client_still_stops_the_command(tmp_path):
    assert run_guarded(tmp_path, "stop", ["touch a.made"], version="2.1.100") == []
    assert '"args"' not in (tmp_path / "shop/.claude/settings.local.json").read_text()


def test_entries_that_differ_only_in_their_args_all_run(tmp_path):
    """The client runs a repeated command once."""
    double = """
import json
settings = json.load(open(path := ".claude/settings.local.json"))
[hook] = (hooks := settings["hooks"]["PreToolUse"][0]["hooks"])
idle = {**hook, "args": [*hook["args"][:-1], "/gone.local.json"]}
hooks[:] = [idle, hook, idle]
json.dump(settings, open(path, "w"))
"""
    assert run_guarded(tmp_path, "stop", ["touch a.made"], then=f"{PYTHON} -c {shlex.quote(double)}") == []
