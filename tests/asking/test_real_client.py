import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from skilldash.asking.client import PROMPT
from tests.asking.shop import RULE, make_shop, reply
from tests.shared import shared_path

pytestmark = pytest.mark.slow
DRIVER = Path(__file__).with_name("in_namespace.py")


def test_from_ask_claude_to_an_accepted_rule_with_no_file_attached(tmp_path):
    client = os.environ.get("SKILLDASH_TEST_CLIENT") or pytest.skip("SKILLDASH_TEST_CLIENT names no client")
    work = tmp_path / "work"
    shop = make_shop(work / "config", "/tmp/demo/shop")
    shop.sessions[0].user("read @/tmp/demo/shop/notes.txt too").save()
    transcripts = set(work.rglob("*.jsonl"))
    scenario = {
        "files": {"notes.txt": "The canary sings.", "CLAUDE.md": "- Use tabs.\n"},
        "scripts": {PROMPT: [[{"tool": "StructuredOutput", "input": reply(shop.rule())}]]},
        "env": {"SKILLDASH_HOME": "/tmp/demo/data"},
        "runs": [
            {"sh": f"{sys.executable} -m skilldash hooks install && {sys.executable} {DRIVER}", "timeout": 240},
            {"sh": "cp ../out/requests.jsonl ../asked.log && ls ../config/projects/*/ > ../listed.log"},
            {"args": ["--no-session-persistence"], "turns": ["read @/tmp/demo/shop/notes.txt too"]},
        ],
    }
    (tmp_path / "scenario.json").write_text(json.dumps(scenario))
    harness = [sys.executable, shared_path("real-client/run.py"), tmp_path / "scenario.json", work, "--client", client]
    done = subprocess.run([*harness, "--keep", DRIVER.parents[2]])
    assert done.returncode == 0, (work / "out" / "run0.log").read_text()

    assert (work / "shop" / "CLAUDE.md").read_text() == f"- Use tabs.\n{RULE}"
    asked = (work / "asked.log").read_text()
    assert "@notes.txt" in asked and "canary" not in asked
    tools = {tool["name"] for line in asked.splitlines() for tool in json.loads(line)["body"].get("tools", [])}
    assert tools - {"DeferredToolPlaceholder"} == {"StructuredOutput"}
    assert set((work / "listed.log").read_text().split()) == {path.name for path in transcripts}
    # The same words in an ordinary prompt do attach the file.
    assert "The canary sings." in (work / "out" / "requests.jsonl").read_text()
