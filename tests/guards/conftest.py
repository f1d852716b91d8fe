import pytest

from tests.guards.shop import Shop


@pytest.fixture
def shop(config_dir, project_dir, transactional_db):
    return Shop(config_dir, project_dir)
