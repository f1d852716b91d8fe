import pytest

from tests.library.files import put
from tests.library.shipping import SHIP
from tests.library.shop import Shop


@pytest.fixture
def shop(db, config_dir, project_dir):
    return Shop(config_dir, project_dir)


@pytest.fixture
def ship(shop):
    put(shop.path, SHIP)
    return shop
