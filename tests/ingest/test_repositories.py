import shutil
import subprocess

import pytest

from ingest.history import load_sessions
from ingest.models import Session
from ingest.pipeline import ingest
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db


def projects_of(config_dir, *folders, **fields):
    for folder in folders:
        Transcript(config_dir, folder, **fields).user("go").save()
        ingest()
    return set(Session.objects.values_list("project__path", flat=True))


def git(folder, *arguments):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize(
    "folder",
    ["/gone/shop/.claude/worktrees/a", "/gone/shop/.worktrees/a/src", "/gone/shop-worktrees/a", "/gone/shop/src/api"],
)
def test_worktrees_and_subfolders_that_are_gone_fold_in(config_dir, folder):
    assert projects_of(config_dir, folder, "/gone/shop") == {"/gone/shop"}


@pytest.mark.parametrize("pool", ["/home/pat/.warp/worktrees", "/home/pat/conductor/workspaces"])
def test_a_gone_worktree_joins_the_repository_that_its_path_names(config_dir, pool):
    folders = (f"{pool}/shop/feat/cart", "/gone/shop", f"{pool}/shop/fix")
    assert projects_of(config_dir, *folders) == {"/gone/shop"}


@pytest.mark.parametrize(
    "folders", [("/a/shop", "/b/shop", "/home/pat/.warp/worktrees/shop/fix"), ("/a/acme", "/b/workspaces/acme/billing")]
)
def test_a_gone_folder_stays_apart_where_the_name_is_no_proof(config_dir, folders):
    assert projects_of(config_dir, *folders) == set(folders)


def test_it_folds_windows_paths(config_dir):
    assert projects_of(config_dir, "d:\\shop", "D:\\shop\\.claude\\worktrees\\a") == {"D:\\shop"}


def test_unrelated_projects_stay_apart(config_dir):
    folders = {"/home/pat", "/home/pat/shop", "/home/pat/shop-admin", "/other/shop", "/home/pat/.worktrees/a"}
    assert projects_of(config_dir, *folders) == folders


def test_a_plain_folder_does_not_swallow_the_projects_in_it(config_dir):
    projects_of(config_dir, "/gone/code", gitBranch="HEAD")
    assert projects_of(config_dir, "/gone/code/shop") == {"/gone/code", "/gone/code/shop"}


def test_it_asks_git_where_the_folder_exists(config_dir, project_dir, tmp_path):
    git(project_dir, "init")
    git(project_dir, "commit", "--allow-empty", "-m", "Start")
    git(project_dir, "worktree", "add", tmp_path / "elsewhere")
    (project_dir / "src").mkdir()
    folders = (tmp_path / "elsewhere", project_dir / "src", project_dir / "deleted")
    assert projects_of(config_dir, *folders) == {str(project_dir)}


def test_a_home_full_of_dotfiles_is_not_a_project(config_dir, scratch_home):
    git(scratch_home, "init")
    (notes := scratch_home / "notes").mkdir()
    assert projects_of(config_dir, notes) == {str(notes)}


def test_paths_are_relative_to_the_working_copy(config_dir):
    Transcript(config_dir, "/gone/shop/.claude/worktrees/a").user("go").edit("src/cart.py").save()
    ingest()
    assert load_sessions(Session.objects.all())[0].calls[0].target == "src/cart.py"


@pytest.mark.parametrize("inside", [True, False], ids=["inside the clone", "beside it"])
@pytest.mark.parametrize("branches", [("cart", "main"), ("cart", "search")], ids=["default branch", "oldest"])
def test_the_worktrees_of_a_bare_clone_are_one_project(config_dir, project_dir, tmp_path, inside, branches):
    git(project_dir, "init", "-b", "main")
    git(project_dir, "commit", "--allow-empty", "-m", "Start")
    git(tmp_path, "clone", "--bare", project_dir, clone := tmp_path / "work" / "store.git")
    folders = {branch: (clone if inside else clone.parent) / branch for branch in branches}
    for branch, folder in folders.items():
        git(clone, "worktree", "add", "-B", branch, folder)
    assert projects_of(config_dir, *folders.values()) == {str(folders.get("main", folders["cart"]))}
    assert set(Session.objects.values_list("project__name", flat=True)) == {"store"}
