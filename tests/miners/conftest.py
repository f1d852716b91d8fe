import pytest

from tests.miners.history import History


@pytest.fixture
def history(config_dir, db):
    return History(config_dir)
