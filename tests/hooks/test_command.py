import json
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from ingest.hooks.registration import hooks_installed
from skilldash.models import Change

pytestmark = pytest.mark.django_db

MINE = b'{\n\t"model": "opus",\n\t"hooks": {}\n}'


def hooks(*arguments):
    call_command("hooks", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


@pytest.fixture
def file(config_dir):
    (config_dir / "settings.json").write_bytes(MINE)
    return config_dir / "settings.json"


def test_it_shows_its_change_and_keeps_a_backup(file, data_dir):
    assert "not installed" in hooks("status")
    assert '+\t\t"SessionStart": [' in hooks("install")
    assert list(json.loads(file.read_bytes())["hooks"]) == ["SessionStart", "SessionEnd"]
    assert [backup.read_bytes() for backup in (data_dir / "backups").iterdir()] == [MINE]
    assert "are installed" in hooks("status")


def test_it_is_idempotent_both_ways(file):
    hooks("install")
    assert "Nothing to change" in hooks("install")
    hooks("uninstall")
    assert "Nothing to change" in hooks("uninstall")
    assert (file.read_bytes(), Change.objects.count()) == (MINE, 2)


def test_uninstalling_keeps_what_the_user_added_since(file):
    hooks("install")
    file.write_bytes(file.read_bytes().replace(b"opus", b"sonnet"))
    hooks("uninstall")
    assert json.loads(file.read_bytes()) == {"model": "sonnet", "hooks": {}}


@pytest.mark.parametrize("moved", [False, True])
def test_uninstalling_leaves_the_users_own_empty_list(file, monkeypatch, moved):
    file.write_text('{"model": "opus", "hooks": {"SessionStart": []}}')
    with monkeypatch.context() as earlier:
        if moved:
            earlier.setattr(sys, "executable", "/old/python")
        hooks("install")
    file.write_bytes(file.read_bytes().replace(b"opus", b"sonnet"))
    hooks("install")
    hooks("uninstall")
    assert file.read_text() == '{"model": "sonnet", "hooks": {"SessionStart": []}}'


def test_a_dry_run_writes_nothing(file):
    assert "SessionEnd" in hooks("install", "--dry-run")
    assert file.read_bytes() == MINE


def test_it_keeps_a_link_and_the_files_permissions(config_dir, tmp_path):
    (real := tmp_path / "dotfiles.json").write_bytes(MINE)
    real.chmod(0o640)
    (config_dir / "settings.json").symlink_to(real)
    hooks("install")
    assert (config_dir / "settings.json").is_symlink()
    assert (hooks_installed(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_in_a_project_it_uses_the_personal_file_and_leaves_nothing_behind(project_dir):
    hooks("install", "--project", project_dir)
    assert (project_dir / ".claude/settings.local.json").exists()
    assert not hooks_installed()
    hooks("uninstall", "--project", project_dir)
    assert list(project_dir.iterdir()) == []


def test_it_refuses_a_trailing_comma_and_changes_no_byte(file):
    file.write_bytes(broken := b'{\n  "model": "opus",\n}\n')
    with pytest.raises(CommandError, match="line 2"):
        hooks("install")
    assert file.read_bytes() == broken


def test_it_refuses_an_agent(file, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    with pytest.raises(CommandError, match="dashboard"):
        hooks("install")
    assert file.read_bytes() == MINE
