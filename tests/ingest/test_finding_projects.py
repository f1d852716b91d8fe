import subprocess

import pytest

from ingest.errors import UserError
from ingest.pipeline import ingest
from ingest.projects import find_project
from tests.transcripts import Transcript

pytestmark = pytest.mark.django_db


def repository(folder):
    subprocess.run(["git", "init", "-q", str(folder)], check=True)
    return folder


@pytest.fixture
def shop(config_dir, tmp_path, monkeypatch):
    """The current folder, and one of four projects."""
    shop = repository(tmp_path / "shop")
    for folder in (shop, "/gone/billing", "/gone/a/api", "/gone/b/api", "/gone/billing/.worktrees/vat"):
        Transcript(config_dir, folder).user("go").bash("make").save()
    ingest()
    monkeypatch.chdir(shop)
    return shop


def test_a_name_means_that_project_wherever_it_is_typed(shop):
    assert find_project("billing").path == "/gone/billing"


def test_a_folder_means_the_project_around_it(shop):
    (shop / "src").mkdir()
    assert find_project("src").path == find_project(".").path == str(shop)
    assert find_project("/gone/billing/.worktrees/vat").path == "/gone/billing"


def test_a_slip_finds_no_project(shop):
    for path in ("biling", str(shop / "biling"), str(repository(shop / "vendored"))):
        with pytest.raises(UserError, match="No sessions"):
            find_project(path)


def test_it_does_not_choose_between_projects_of_one_name(shop):
    with pytest.raises(UserError, match="/gone/a/api, /gone/b/api"):
        find_project("api")
