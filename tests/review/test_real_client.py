import json
import os
import subprocess
import sys

import pytest

from tests.candidates.habits import regenerate_fixtures
from tests.shared import shared_path


def test_the_real_client_lists_an_accepted_skill(skilldash, config_dir, project_dir, tmp_path):
    client = os.environ.get("SKILLDASH_TEST_CLIENT") or pytest.skip("SKILLDASH_TEST_CLIENT names no client")
    regenerate_fixtures(config_dir, project_dir, range(4))
    best = json.loads(skilldash("discover", "--json").stdout)["candidates"][0]
    (shop := tmp_path / "work" / "shop").mkdir(parents=True)
    skilldash("suggest", "--accept", best["id"], "--to", shop)

    scenario = tmp_path / "scenario.json"
    scenario.write_text(json.dumps({"files": {}, "scripts": {}, "runs": [{"args": [], "turns": ["hello"]}]}))
    harness = [sys.executable, shared_path("real-client/run.py"), scenario, shop.parent, "--client", client]
    subprocess.run(harness, check=True)
    sent = (shop.parent / "out" / "requests.jsonl").read_text()
    assert f"- {best['suggestedName']}: {json.dumps(best['suggestedDescription'][:40])[1:-1]}" in sent
