"""A draft as Claude Code itself loads it, talking to a scripted model on loopback."""

import json
import os
import subprocess
import sys

import pytest

from detection.safety import make_safe
from tests.shared import shared_path

CLIENT = os.environ.get("SKILLDASH_TEST_CLIENT")
MINED = """---
name: mined
description: Mined.
---
MINED-BODY !`expr 1000 + 111`

```!
expr 2000 + 222
```
echo "[$1] [$ARGUMENTS]" and see @notes.txt
"""


@pytest.mark.skipif(not CLIENT, reason="SKILLDASH_TEST_CLIENT names no Claude Code binary")
def test_the_client_runs_substitutes_and_attaches_nothing(tmp_path):
    scenario = {
        "files": {".claude/skills/mined/SKILL.md": make_safe(MINED).text, "notes.txt": "PRIVATE-NOTES"},
        "scripts": {"MINED-BODY": [["Done."]]},
        "runs": [{"turns": ["/mined one two"]}],
    }
    (tmp_path / "scenario.json").write_text(json.dumps(scenario))
    harness = [sys.executable, shared_path("real-client/run.py"), tmp_path / "scenario.json", tmp_path]
    subprocess.run([*harness, "--client", CLIENT], check=True, capture_output=True)
    sent = (tmp_path / "out/requests.jsonl").read_text()
    assert all(text in sent for text in ("expr 1000 + 111", "expr 2000 + 222", "[$1] [$ARGUMENTS]"))
    assert "PRIVATE-NOTES" not in sent
