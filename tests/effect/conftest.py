import pytest

from tests.candidates.habits import OTHER_WORK
from tests.transcripts import Transcript


@pytest.fixture
def work(db, config_dir, project_dir):
    """One session a day: something unrelated, and then what the function adds."""

    def write(days, add, cwd=project_dir, **fields):
        sessions = []
        for day in days:
            session = Transcript(config_dir, cwd, day=day, **fields).user(OTHER_WORK[day % len(OTHER_WORK)])
            session.read(f"src/part{day}.py").edit(f"src/part{day}.py").reply("Done.")
            sessions.append(add(session, day).reply("Done.").save())
        return sessions

    return write
