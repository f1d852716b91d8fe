"""Sessions whose history gives only a clue to their project."""

import shutil
import subprocess
from hashlib import sha256

import pytest

from ingest.config_file import save_config
from ingest.models import Project, Session
from ingest.pipeline import ingest
from skilldash.forgetting import Selection, forget
from tests.clients.logs import Codex, Gemini
from tests.clients.test_privacy import listed
from tests.transcripts import Transcript


def older_chat(home, folder):
    chat = Gemini(home, "/anywhere").user("lost")
    chat.records[0]["projectHash"] = sha256(str(folder).encode()).hexdigest()
    (chat.save().project / ".project_root").unlink()


def deleted_worktree(home, folder, remote="https://token@git.example/acme/shop"):
    for arguments in (["init", "-q"], ["remote", "add", "origin", "git@git.example:acme/shop.git"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)
    rollout = Codex(home, home / ".codex/worktrees/cd34" / folder.name).user("lost")
    rollout.records[0]["payload"]["git"]["repository_url"] = remote
    rollout.save()


@pytest.fixture(params=[older_chat, deleted_worktree])
def lost(db, request, scratch_home, project_dir):
    request.param(scratch_home, project_dir)


def test_it_joins_its_project_once_another_agent_has_worked_there(lost, config_dir, project_dir):
    ingest()
    Transcript(config_dir, project_dir, day=3).user("found").save()
    ingest()
    assert [(each.path, each.sessions.count()) for each in Project.objects.all()] == [(str(project_dir), 2)]


def test_a_worktree_of_a_namesake_stays_apart(db, scratch_home, config_dir, project_dir):
    deleted_worktree(scratch_home, project_dir, "https://git.example/other/shop")
    Transcript(config_dir, project_dir).user("found").save()
    ingest()
    assert Project.objects.filter(merged_into=None).count() == 2


@pytest.mark.parametrize("above", [True, False])
@pytest.mark.parametrize("stored", [True, False])
def test_excluding_the_folder_hides_it(lost, project_dir, stored, above):
    if stored:
        ingest()
    save_config({"exclude_projects": [str(project_dir.parent if above else project_dir)]})
    ingest()
    assert (listed(), Session.objects.exists()) == ([], stored)
    save_config({"exclude_projects": []})
    ingest()
    assert listed() == ["lost"]


@pytest.mark.parametrize("observing", [True, False])
def test_forgetting_the_folder_forgets_it(transactional_db, lost, scratch_home, project_dir, observing):
    Gemini(scratch_home, "/code/other", day=1).user("kept").save()
    save_config({"enabled": observing})
    forget(Selection(project=str(project_dir)))
    save_config({"enabled": True})
    ingest()
    assert listed() == ["kept"]


def test_forgetting_a_repository_forgets_a_chat_in_its_subfolder(
    transactional_db, scratch_home, config_dir, project_dir
):
    (project_dir / "web").mkdir()
    older_chat(scratch_home, project_dir / "web")
    Transcript(config_dir, project_dir).user("found").save()
    forget(Selection(project=str(project_dir)))
    assert not Session.objects.exists()


def test_a_worktree_stays_out_when_its_excluded_repository_is_deleted_too(db, scratch_home, project_dir):
    deleted_worktree(scratch_home, project_dir)
    save_config({"exclude_projects": [str(project_dir)]})
    shutil.rmtree(project_dir)
    ingest()
    assert not Session.objects.exists()
