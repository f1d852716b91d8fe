import pytest

from tests.writer.workshop import Workshop


@pytest.fixture(autouse=True)
def journal(db):
    """Every test of the writer needs the database."""


@pytest.fixture
def skills(project_dir):
    return project_dir / ".claude" / "skills"


@pytest.fixture
def shop(project_dir):
    return Workshop(project_dir)
