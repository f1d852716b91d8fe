"""Running Claude Code on a layout. Run as a module inside the harness, it prints what skilldash expects it to load."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.library.files import put
from tests.shared import shared_path

CLIENT = os.environ.get("SKILLDASH_TEST_CLIENT")
CHECKOUT = Path(__file__).parents[2]
COMMIT = "git add -A && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m all"
EXPECT = f"PYTHONPATH='{CHECKOUT}' '{sys.executable}' -B -m tests.library.real_client"

needs_client = pytest.mark.skipif(not CLIENT, reason="SKILLDASH_TEST_CLIENT does not name a Claude Code binary")


def run_client(work, runs, scripts=None):
    """The client sees `work` as /tmp/demo, with the project in `shop`. Returns the requests that it sent."""
    scenario = put(work / "scenario.json", json.dumps({"dump_hooks": False, "scripts": scripts or {}, "runs": runs}))
    harness = [sys.executable, shared_path("real-client/run.py"), scenario, work, "--client", CLIENT]
    subprocess.run([*harness, "--keep", CHECKOUT], check=True, timeout=300)
    return (work / "out/requests.jsonl").read_text().splitlines()


def sent_with(requests, prompt):
    found = [line for line in requests if prompt in line]
    assert found
    return "\n".join(found)


def _expected(folder):
    from ingest.installed import installed_for, read_installed, read_instructions
    from ingest.installed.listing import item_cost

    items = [item for item in installed_for(read_installed([folder]), folder) if not item.subfolder]
    offered = [item for item in items if item_cost(item) or item.kind == "agent"]
    return {
        "instructions": [file.sent for file in read_instructions(folder) if not file.waits_for],
        "descriptions": [item.description for item in offered if item.override != "name-only"],
        "names": [item.name for item in offered],
        "costs": {item.name: item_cost(item) for item in offered if item.kind != "agent"},
    }


if __name__ == "__main__":
    print(json.dumps(_expected(os.getcwd())))
