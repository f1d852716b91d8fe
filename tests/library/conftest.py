import pytest

from tests.library.shop import Shop


@pytest.fixture
def shop(db, config_dir, project_dir):
    return Shop(config_dir, project_dir)
