import pytest


@pytest.fixture(autouse=True)
def journal(db):
    """Every test of the writer needs the database."""


@pytest.fixture
def skills(project_dir):
    return project_dir / ".claude" / "skills"
