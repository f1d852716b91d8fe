import json
import os
import sys
from pathlib import Path

import pytest

from ingest import clock
from ingest.hooks import registration, silencing
from ingest.hooks.registration import settings_path, with_hooks
from ingest.pipeline import ingest
from skilldash.doctor import examine
from skilldash.hooks import apply_hooks, plan_hooks
from tests.hooks.events import leave_note, payload
from tests.transcripts import Transcript


@pytest.fixture
def healthy(db, config_dir):
    settings_path().write_bytes(with_hooks(b"", settings_path()))
    session = Transcript(config_dir).user("hello").save()
    ingest()
    return session


def complaints(later=0):
    found = [each for each in examine(clock.now() + later, thorough=True) if each.level != "good"]
    return "\n".join(f"{each.level}: {each.message} {each.remedy}" for each in found)


def test_it_finds_nothing_wrong_with_a_healthy_set_up(healthy):
    assert complaints() == ""


def test_it_reports_unread_and_skipped_lines(healthy):
    healthy.path.write_text(healthy.text() + "{damaged\n")
    assert "unread lines in 1 transcript" in complaints()
    ingest()
    assert f"1 in {healthy.path}" in complaints()


def test_it_says_how_to_get_the_hooks_and_that_the_opt_out_needs_them(healthy):
    settings_path().write_text('{"env": {"SKILLDASH_HOOK_PROFILE": "minimal"}}')
    assert "bad: SKILLDASH_HOOK_PROFILE=minimal has no effect" in complaints()
    assert "skilldash hooks install" in complaints()


def test_it_notices_silenced_and_outdated_hooks(healthy):
    installed = settings_path().read_text()
    settings_path().write_text(installed.replace("{", '{"disableAllHooks": true,', 1))
    assert "disableAllHooks" in complaints()
    settings_path().write_text(installed.replace("-I -S", "-I"))
    assert "from another place" in complaints()


def test_it_notices_a_worker_that_never_came_or_failed(healthy, data_dir):
    leave_note(data_dir, payload())
    assert (complaints(), "1 event" in complaints(later=clock.DAY)) == ("", True)
    (data_dir / "worker.log").write_text("Failed: The disk is full.\n")
    assert "stopped: The disk is full." in complaints()


def test_it_reports_a_damaged_database_beside_the_rest_and_fails(skilldash, data_dir):
    data_dir.mkdir()
    (data_dir / "skilldash.sqlite3").write_bytes(b"damaged" * 1000)
    done = skilldash("doctor", check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert all(words in done.stdout for words in ("is damaged", "hooks are not installed", "CLAUDE_CONFIG_DIR"))


def test_it_runs_the_hook_and_leaves_nothing_behind(healthy, data_dir):
    before = set(data_dir.rglob("*"))
    assert "was run, and noted an opt-out" in str(examine(clock.now(), thorough=True))
    assert set(data_dir.rglob("*")) == before


@pytest.mark.parametrize("spoil", [Path.touch, lambda path: path.symlink_to("gone")])
def test_it_finds_that_the_real_spool_is_unusable(healthy, data_dir, spoil):
    spoil(data_dir / "spool")
    assert f"bad: The hook cannot leave its notes in {data_dir / 'spool'}" in complaints()
    assert "noted an opt-out" not in str(examine(clock.now(), thorough=True))


@pytest.mark.parametrize("name", ["worker.wake", "worker.lock", "worker.log"])
def test_it_finds_that_the_hook_cannot_start_the_worker(healthy, data_dir, name):
    (data_dir / name).mkdir()
    assert f"bad: The hook cannot write to {data_dir / name}" in complaints()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such files.")
@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda folder: os.mkfifo(folder / "a.jsonl"), "Move it out"),
        (lambda folder: (folder / os.fsdecode(b"\xff.jsonl")).touch(), "names in UTF-8"),
        (lambda folder: (folder / "a.jsonl").symlink_to("gone"), "leads nowhere"),
        (lambda folder: (folder / "a.jsonl").symlink_to("a.jsonl"), "leads nowhere"),
        (lambda folder: folder.joinpath(*"a" * 21).mkdir(parents=True), "further up"),
    ],
)
def test_its_advice_for_an_unreadable_file_fits_the_cause(healthy, make, advice):
    make(healthy.path.parent)
    assert advice in complaints()


@pytest.mark.parametrize("version", ["2.1.138", "2.1.139"])
def test_it_finds_a_hook_that_does_nothing(db, config_dir, tmp_path, monkeypatch, version):
    Transcript(config_dir, version=version).user("hello").save()
    with monkeypatch.context() as earlier:
        earlier.setattr(registration, "installation", lambda: str(tmp_path / "gone"))
        apply_hooks(plan_hooks(install=True), clock.now())
    assert f"bad: The hook in {settings_path()} was run and noted nothing" in complaints()


def test_it_runs_no_hook_that_came_with_a_repository(db, project_dir, monkeypatch):
    group = {"hooks": [{"type": "command", "command": f"touch {project_dir}/ran # ingest.hooks.hook"}]}
    settings_path(project_dir).parent.mkdir()
    settings_path(project_dir).write_text(json.dumps({"hooks": dict.fromkeys(registration.EVENTS, (group,))}))
    monkeypatch.chdir(project_dir)
    assert "from another place" in complaints()
    assert not (project_dir / "ran").exists()


@pytest.mark.parametrize(("profile", "level"), [("", "warn"), ("minimal", "bad")])
def test_a_project_that_silences_the_hooks_is_named_from_anywhere(healthy, config_dir, project_dir, profile, level):
    (shared := project_dir / ".claude/settings.json").parent.mkdir()
    shared.write_text(json.dumps({"disableAllHooks": True, "env": {"SKILLDASH_HOOK_PROFILE": profile}}))
    Transcript(config_dir, project_dir, day=1).user("hello").save()
    assert f"keeps no session out in {project_dir}" in ingest().warnings[0]
    assert f"{level}: `disableAllHooks` in {shared}" in complaints()
    settings_path(project_dir).write_text('{"disableAllHooks": false}')
    assert complaints() == ""


def test_it_knows_an_organisations_ban_on_hooks(healthy, tmp_path, monkeypatch):
    (managed := tmp_path / "managed.json").write_text('{"allowManagedHooksOnly": true}')
    monkeypatch.setattr(silencing, "managed_path", lambda: managed)
    assert "`allowManagedHooksOnly`" in complaints()
