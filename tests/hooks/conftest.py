import pytest

from tests.hooks.events import worker_lock


@pytest.fixture
def busy_worker(data_dir):
    """Hold the worker's lock, so that hooks leave their notes and start nothing."""
    with worker_lock(data_dir):
        yield
