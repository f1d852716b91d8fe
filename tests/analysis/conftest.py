import pytest

from ingest.history import load_sessions
from ingest.models import Session
from ingest.pipeline import ingest
from tests.transcripts import Transcript


@pytest.fixture
def talk(config_dir):
    return Transcript(config_dir)


@pytest.fixture
def analysed(db):
    """Save and ingest a transcript, and load its session as it was stored."""

    def run(transcript):
        transcript.save()
        ingest()
        return load_sessions(Session.objects.filter(id=transcript.id))[0]

    return run
