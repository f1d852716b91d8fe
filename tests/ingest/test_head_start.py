import pytest

from ingest import head_start, recency
from ingest.config import config_path
from ingest.models import Turn
from ingest.pipeline import ingest
from ingest.transcripts import parallel
from skilldash import cli
from skilldash.updating import preview
from tests.transcripts import Transcript


@pytest.fixture
def helpers(monkeypatch, tmp_path):
    """Those that have been started, on a first run with a long history."""
    started, start = [], parallel._start_helper
    monkeypatch.setattr(parallel, "_start_helper", lambda stack: started.append(start(stack)) or started[-1])
    monkeypatch.setattr(parallel, "_ahead", [])
    monkeypatch.setattr(parallel, "MIN_BACKLOG", 1)
    monkeypatch.setattr(parallel.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(head_start, "database_path", lambda: tmp_path / "none-yet")
    return started


def texts():
    return sorted(Turn.objects.values_list("text", flat=True))


def test_the_first_reading_goes_on_with_the_helpers_that_had_a_head_start(db, config_dir, helpers):
    Transcript(config_dir).user("one").save()
    head_start.give_head_start()
    assert len(helpers) == 2

    ingest()
    assert (texts(), len(helpers)) == (["one"], 2)


def test_what_is_written_meanwhile_is_read_too_and_no_helper_is_left(db, config_dir, helpers):
    session = Transcript(config_dir).user("one").save()
    head_start.give_head_start()
    session.user("two").save()

    ingest()
    assert texts() == ["one", "two"]
    assert all(helper.poll() is not None for helper in helpers)


@pytest.mark.parametrize("settings", ["enabled: false", "disabled_agents: [claude-code]", "enabled: [unclosed"])
def test_nothing_is_read_ahead_that_the_settings_do_not_allow(config_dir, helpers, settings):
    Transcript(config_dir).user("one").save()
    config_path().parent.mkdir(parents=True, exist_ok=True)
    config_path().write_text(settings)

    head_start.give_head_start()
    assert helpers == []


def test_the_server_starts_on_the_latest_sessions_with_the_same_helpers(db, config_dir, helpers, monkeypatch):
    monkeypatch.setattr(recency, "FIRST_BYTES", 1)
    for day, text in enumerate(["one", "two", "six"]):
        Transcript(config_dir, day=day).user(text).save()
    head_start.give_head_start(latest_first=True)

    preview()
    assert (texts(), len(helpers)) == (["six"], 2)


@pytest.mark.parametrize(
    ("arguments", "reads"),
    [(["serve", "--no-browser"], True), (["serve", "--demo"], False), (["serve", "--dem"], False), (["status"], False)],
)
def test_only_a_command_that_reads_the_users_history_gets_a_head_start(arguments, reads):
    assert cli._reads_everything(arguments) == reads
