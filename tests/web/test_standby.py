import sys
import time

import pytest

from detection.models import Proposal
from ingest import clock
from ingest.pipeline import ingest
from ingest.progress import no_progress
from skilldash.serving.standby import Standby
from tests.candidates.habits import regenerate_fixtures
from tests.server import serving

pytestmark = pytest.mark.slow

# A long history in small, whose server would fail if it mined anything itself.
WITHOUT_MINING = """
import os, sys
from ingest import recency
from ingest.transcripts import parallel
from skilldash.cli import main

parallel.MIN_BACKLOG, recency.FIRST_BYTES, os.cpu_count = 1, 1, lambda: 2
sys.modules["detection.candidates.refreshing"] = None
main()
"""


@pytest.fixture
def standby():
    standby = Standby()
    standby.start()
    yield standby
    standby.dismiss()


def test_it_mines_a_first_start_in_place_of_the_server(config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(5))
    with serving([sys.executable, "-c", WITHOUT_MINING]) as fetch:
        deadline = time.monotonic() + 60
        while "stamp busy" in (stamp := fetch("/freshness/")) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert "Checked" in stamp and 'href="/proposals/' in fetch("/")


def test_it_passes_on_its_progress(skilldash, config_dir, project_dir, standby):
    regenerate_fixtures(config_dir, project_dir, range(5))
    skilldash("ingest")
    stages = []
    standby.refresh(clock.now(), lambda *progress: stages.append(progress))
    assert stages[0] == ("Finding patterns", 0, 1)


def test_the_server_mines_by_itself_if_the_process_has_died(db, config_dir, project_dir, standby):
    regenerate_fixtures(config_dir, project_dir, range(5))
    ingest()
    standby.process.kill()
    standby.refresh(clock.now(), no_progress)
    assert (Proposal.objects.count(), standby.process) == (1, None)


def test_it_ends_when_the_server_has_gone(standby):
    standby.process.stdin.close()
    assert standby.process.wait(timeout=60) == 0
