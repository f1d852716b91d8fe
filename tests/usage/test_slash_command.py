import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError

from ingest.installed.frontmatter import parse
from skilldash.models import Change
from skilldash.writer.undoing import undo
from tests.shared import shared_path
from tests.transcripts import Transcript

PAGE = "/usage/command/"


@pytest.fixture
def path(config_dir):
    return config_dir / "skills" / "observability" / "SKILL.md"


def test_it_shows_the_diff_then_writes_through_the_journal(client, path):
    shown = client.get(PAGE)
    assert "--project" in shown.text and not path.exists()
    assert "It is installed" in client.post(PAGE, {"shown": shown.context["shown"]}, follow=True).text
    skill = parse(path.read_text())
    assert "disable-model-invocation: true" in path.read_text()
    assert skill.fields["allowed-tools"] == [f"Bash({skill.body.split('`')[1]})"]
    assert "*" not in skill.fields["allowed-tools"][0] and "$" not in skill.body
    undo(Change.objects.get())
    assert not path.parent.exists()


def test_it_writes_nothing_that_was_not_shown(client, path):
    client.post(PAGE, {"shown": "something else"})
    assert not path.exists()


def test_it_keeps_the_user_s_own_skill_of_that_name(markdown, install):
    path = install("observability", days=1)
    before = path.read_bytes()
    with pytest.raises(CommandError, match="never overwritten"):
        markdown("--install-command")
    assert path.read_bytes() == before


def test_it_installs_once_from_the_command_line(markdown, path):
    assert "+name: observability" in markdown("--install-command", "--dry-run") and not path.exists()
    markdown("--install-command")
    assert "already installed" in markdown("--install-command")
    assert Change.objects.get().path == str(path)


def test_it_is_not_installed_by_an_agent(skilldash, path):
    done = skilldash("observability", "--install-command", check=False, env={"CLAUDECODE": "1"})
    assert done.returncode and "dashboard" in done.stderr and not path.exists()


def test_it_gives_the_real_client_this_project_s_report_and_no_other(tmp_path):
    client = os.environ.get("SKILLDASH_TEST_CLIENT") or pytest.skip("SKILLDASH_TEST_CLIENT names no client")
    work, checkout = tmp_path / "work", Path(__file__).resolve().parents[2]
    Transcript(work / "config", "/tmp/demo/shop").user("go").skill("used-here").save()
    Transcript(work / "config", "/code/blog").user("go").skill("used-elsewhere").save()
    install = f"{sys.executable} -P -m skilldash observability --install-command"
    scenario = {
        "files": {"ingest/__init__.py": "raise SystemExit('the project shadows skilldash')"},
        "scripts": {},
        "dump_hooks": False,
        "runs": [
            {"sh": f"SKILLDASH_HOME='/tmp/demo/my data' {install}"},
            {"args": [], "turns": ["/observability ; touch injected"]},
        ],
    }
    (tmp_path / "scenario.json").write_text(json.dumps(scenario))
    harness = [sys.executable, shared_path("real-client/run.py"), tmp_path / "scenario.json", work]
    subprocess.run([*harness, "--client", client, "--keep", checkout], check=True)
    sent = (work / "out" / "requests.jsonl").read_text()
    assert "Captured Volume" in sent and "used-here" in sent
    assert "used-elsewhere" not in sent and not (work / "shop" / "injected").exists()
