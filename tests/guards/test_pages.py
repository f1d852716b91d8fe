import io
import json
import re
import shutil
import subprocess
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from detection.asking.brief import write_brief
from ingest.config import load_config
from ingest.hooks import silencing
from ingest.models import Project
from skilldash.guards.catalogue import rows
from skilldash.models import Change
from skilldash.updating import update
from skilldash.usage.effects import answers
from tests.review.proposals import form_of, press, state_of

pytestmark = pytest.mark.slow
PERMISSIONS = '{\n\t"permissions": {"allow": ["Bash(ls)"]}\n}\n'


def section(page, id):
    return re.search(rf'<details id="{id}".*?</details>', page, re.DOTALL)[0]


def confirm(client, address):
    file_hash = re.search(r'name="file_hash" value="(\w+)"', client.get(address).text)[1]
    return [client.post(address, {"file_hash": file_hash}, follow=True) for _ in range(2)][-1]


def stopped_session(shop, line="npm ci"):
    said = f"PreToolUse:Bash hook error: {shop.answer(line)['permissionDecisionReason']}"
    session = shop.session(start=datetime.now(UTC) + timedelta(minutes=1))
    return session.call("Bash", {"command": line}, said, error=True).bash("pnpm install")


def test_the_backtest_shows_every_call_with_the_successful_ones_apart(shop, client):
    early = shop.session().bash("npm view '<b>early</b>'").bash("cat npm-debug.log").save()
    shop.write(day=1.5)
    shop.break_rule(error=True)
    page = client.get(f"/proposals/{shop.proposals()[0].id}/").text
    assert "<strong>4 calls</strong>" in page
    assert "npm view &lt;b&gt;early" in section(page, "succeeded")
    assert f"/sessions/{early.id}/#turn-{early.records[0]['uuid']}" in section(page, "succeeded")
    assert section(page, "unsuccessful").count("<li>") == 3
    assert "npm-debug" not in page


@pytest.mark.parametrize(("error", "mode"), [(True, "stop"), (False, "remind")])
def test_one_that_would_have_stopped_a_successful_call_starts_as_a_reminder(shop, client, error, mode):
    proposal = shop.propose(error=error)
    assert form_of(client, proposal)["mode"] == [mode]
    press(client, proposal, "accept")
    assert shop.guard()["mode"] == mode


@pytest.mark.parametrize(
    ("line", "output", "mode"),
    [
        ("npm test 2>&1 | tail", "bash: npm: command not found", "stop"),
        ("cd web && npm test 2>&1 | tail", 'npm error Missing script: "test"', "stop"),
        ("make; npm test | tail", "bash: npm: command not found", "stop"),
        ("npm test; make | tail", "bash: make: command not found", "remind"),
        ("npm test 2>&1 | tail", "1 failed, 9 passed", "remind"),
    ],
)
def test_a_call_that_could_not_run_has_not_succeeded_whatever_its_pipe_returns(shop, client, line, output, mode):
    shop.write()
    for _ in range(3):
        shop.session().bash(line, output).save()
    [proposal] = shop.proposals()
    assert json.loads(proposal.draft)["mode"] == mode
    assert ("but could not run" in client.get(f"/proposals/{proposal.id}/").text) == (mode == "stop")


def test_the_user_can_narrow_it_and_the_backtest_follows(shop, client):
    shop.session().bash("npm view zod").save()
    proposal = shop.propose(error=True)
    assert "stopped 1 call that succeeded" in press(client, proposal, "save", mode="stop").text
    page = press(client, proposal, "save", allowed="npm view\r\n").text
    assert "None of them succeeded" in page
    assert "would never stop" in press(client, proposal, "accept", allowed="npm").text
    assert state_of(proposal) == "pending"
    press(client, proposal, "reset")
    assert (form_of(client, proposal)["mode"], form_of(client, proposal).get("allowed")) == (["remind"], [""])


def test_it_goes_in_the_personal_settings_and_undo_takes_all_of_it_back(shop, client):
    subprocess.run(["git", "init", "-q", shop.folder], check=True)
    shop.write(PERMISSIONS, shop.settings)
    page = client.get(f"/proposals/{shop.propose().id}/").text
    assert all(line in page for line in ("PreToolUse", "&quot;mode&quot;: &quot;remind&quot;", "*.local.json"))
    proposal = shop.install(client)
    assert shop.settings.read_text().startswith(PERMISSIONS[:-3])
    assert shop.handlers()[0]["if"] == "Bash(npm *)"
    assert subprocess.check_output(["git", "status", "-s"], cwd=shop.folder, text=True) == "?? CLAUDE.md\n"
    assert "Changed a guard in" in client.get("/history/").text
    client.post(f"/history/{Change.objects.listed().get().id}/undo/")
    assert [path.name for path in shop.settings.parent.iterdir()] == ["settings.local.json"]
    assert (shop.settings.read_text(), state_of(proposal)) == (PERMISSIONS, "pending")


@pytest.mark.parametrize("content", ['{"hooks": {},}', '{"hooks": {"PreToolUse": {}}}'])
def test_settings_that_it_cannot_read_are_left_alone(shop, client, content):
    shop.write(content, shop.settings)
    assert "It was not changed" in press(client, proposal := shop.propose(), "accept").text
    assert (shop.settings.read_text(), state_of(proposal)) == (content, "pending")


def test_settings_that_changed_since_the_diff_are_not_written(shop, client):
    form = form_of(client, proposal := shop.propose())
    shop.write(PERMISSIONS, shop.settings)
    assert "nothing was written" in press(client, proposal, "accept", form).text
    assert shop.settings.read_text() == PERMISSIONS


def test_one_click_softens_it_and_a_second_does_nothing(shop, client):
    proposal = shop.install(client)
    address = f"/library/guards/{rows()[0].installed.id}/mode/remind/"
    assert all(address in client.get(page).text for page in ("/library/", f"/proposals/{proposal.id}/"))
    assert client.get(address).status_code == 405
    client.post(address)
    client.post(address)
    assert "permissionDecision" not in shop.answer("npm ci")
    softening, _ = Change.objects.listed()
    client.post(f"/history/{softening.id}/undo/")
    assert shop.answer("npm ci")["permissionDecision"] == "deny"


def test_it_can_be_removed_and_put_back_after_the_client_has_added_a_permission(shop, client):
    shop.install(client)
    shop.settings.write_text(json.dumps({**json.loads(shop.settings.read_text()), "permissions": {}}))
    address = f"/library/guards/{rows()[0].installed.id}"
    assert "nothing was written" in client.post(f"{address}/remove/", {"file_hash": "old"}, follow=True).text
    assert "Put back" in confirm(client, f"{address}/remove/").text
    assert (json.loads(shop.settings.read_text()), answers(), rows()[0].defect) == ({"permissions": {}}, [], "")
    confirm(client, f"{address}/mend/")
    assert len(shop.handlers()) == 1
    assert shop.answer("npm ci")["permissionDecision"] == "deny"


def test_the_library_counts_what_it_has_stopped(shop, client):
    shop.install(client)
    stopped_session(shop).save()
    stopped_session(shop).call("Bash", {"command": "npm i"}, "PreToolUse:Bash hook error: other", error=True).save()
    shop.session(start=datetime.now(UTC)).bash("npm ci").save()
    update()
    assert [(row.stopped, row.ran) for row in rows()] == [(2, 1)]
    assert '<td class="num">2<br>' in client.get("/library/").text
    Project.objects.update(excluded=True)
    assert "no-npm" not in client.get("/library/").text


def test_it_helped_if_the_command_no_longer_runs(shop, client):
    shop.install(client, times=12)
    for _ in range(12):
        stopped_session(shop).save()
    update()
    [answer] = answers()
    assert (answer.verdict, answer.comparison.recurrence.after.hits) == ("helped", 0)
    assert "ran in 12 of 12 sessions before, and in none of 12 since" in answer.sentence
    assert "banned command ran" in client.get("/usage/effects/").text


def test_the_inbox_badges_and_filters_it(shop, client):
    shop.propose()
    assert "New guard" in client.get("/?kind=guard").text
    assert "no-npm" not in client.get("/?kind=candidate").text


def test_it_can_be_downloaded_when_its_folder_is_gone(shop, client):
    proposal = shop.propose()
    shutil.rmtree(shop.folder)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(press(client, proposal, "download").streaming_content)))
    assert archive.namelist() == [".claude/settings.local.json", ".claude/guards/no-npm.local.json"]


def test_claude_is_told_of_a_decided_guard_but_rewrites_none(shop, client):
    proposal = shop.propose()
    assert "Rewrite with Claude" not in client.get(f"/proposals/{proposal.id}/").text
    assert "not rewritten by a model" in press(client, proposal, "save-and-rewrite").text
    press(client, proposal, "dismiss")
    assert "dismissed: no-npm (guard)" in write_brief(proposal.project, load_config()).text


def test_it_names_the_setting_that_would_keep_it_from_running(shop, client, tmp_path, monkeypatch):
    (managed := tmp_path / "managed.json").write_text('{"allowManagedHooksOnly": true}')
    monkeypatch.setattr(silencing, "managed_path", lambda: managed)
    page = client.get(f"/proposals/{shop.propose().id}/").text
    assert "would keep it from running" in page
    assert "allowManagedHooksOnly" in page
