"""What users install. `.ci/run` builds the wheel and names its command here."""

import json
import os
import re
import subprocess

import pytest

from tests.server import serving
from tests.transcripts import Transcript

INSTALLED = os.environ.get("SKILLDASH_TEST_INSTALLED")


@pytest.mark.skipif(not INSTALLED, reason="SKILLDASH_TEST_INSTALLED does not name an installed skilldash")
def test_it_works_outside_the_checkout(config_dir, project_dir):
    for day in range(4):
        session = Transcript(config_dir, project_dir, day=day).user(f"change {day}").edit(f"part{day}.rs")
        session.bash("cargo clippy").user("never run cargo clippy here, always use just clippy")
        session.bash("just clippy").save()
    found = subprocess.run([INSTALLED, "discover", "--json"], cwd=project_dir, capture_output=True, check=True)
    [candidate] = json.loads(found.stdout)["candidates"]
    assert "just clippy" in candidate["draft"]
    with serving([INSTALLED], cwd=project_dir) as fetch:
        page = fetch("/")
        assert candidate["suggestedName"] in page
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert any("htmx" in asset for asset in assets)
        assert all(fetch(asset) for asset in assets)
