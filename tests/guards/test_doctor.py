import json
import sys

import pytest

from ingest import clock
from skilldash.doctor import examine
from skilldash.guards.catalogue import rows
from tests.guards.test_pages import confirm

pytestmark = pytest.mark.slow


def findings():
    return [(each.level, each.message) for each in examine(clock.now(), thorough=True) if each.area == "Guards"]


@pytest.mark.parametrize(("mode", "said"), [("stop", "stopped `npm`"), ("remind", "gave its reminder")])
def test_it_runs_each_guard(shop, client, mode, said):
    shop.install(client, mode)
    [(level, message)] = findings()
    assert (level, said in message) == ("good", True)


def test_it_finds_a_guard_whose_interpreter_is_gone_and_the_library_mends_it(shop, client, tmp_path, monkeypatch):
    shop.version = "2.1.138"
    (python := tmp_path / "python").symlink_to(sys.executable)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(python))
        shop.install(client)
    assert [level for level, _ in findings()] == ["warn"]
    python.unlink()
    assert findings() == [("bad", f"no-npm in {shop.folder} is dead. It did not react to `npm`.")]
    confirm(client, f"/library/guards/{rows()[0].installed.id}/mend/")
    assert [level for level, _ in findings()] == ["good"]


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        (".claude/guards/no-npm.local.json", "{", "not valid"),
        (".claude/guards/no-npm.local.json", '{"commands": ["yarn"], "message": "No."}', "does not start it"),
        (".claude/settings.json", '{"disableAllHooks": true}', "disableAllHooks"),
        (".claude/settings.local.json", "{}", "has gone from the settings"),
        (".claude/settings.local.json", "{", "No guard runs"),
    ],
)
def test_it_finds_a_guard_that_cannot_act(shop, client, path, content, said):
    shop.install(client)
    shop.write(content, path)
    [(level, message)] = findings()
    assert (level, said in message) == ("bad", True)


def test_it_runs_no_command_that_skilldash_did_not_write(shop, client, tmp_path):
    shop.install(client)
    settings = json.loads(shop.settings.read_text())
    handler = settings["hooks"]["PreToolUse"][0]["hooks"][0]
    handler["command"] = f"touch {tmp_path / 'ran'}; {handler['command']}"
    shop.settings.write_text(json.dumps(settings))
    assert "was not run" in findings()[0][1]
    assert not (tmp_path / "ran").exists()
