import pytest

from detection.asking.intake import take_reply
from ingest import clock
from ingest.config import load_config
from ingest.projects import find_project
from skilldash.updating import update
from tests.asking.shop import StandIn, make_shop, reply


@pytest.fixture
def transcripts(config_dir, project_dir):
    return make_shop(config_dir, project_dir)


@pytest.fixture
def shop(transcripts, transactional_db):
    update()
    return transcripts


@pytest.fixture
def project(shop, project_dir):
    return find_project(str(project_dir))


@pytest.fixture
def take(project):
    return lambda *proposals, **more: take_reply(project, reply(*proposals, **more), load_config(), clock.now())


@pytest.fixture
def claude(tmp_path):
    return StandIn(tmp_path)
