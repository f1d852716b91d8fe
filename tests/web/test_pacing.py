"""What the server does when, on a clock that the tests move."""

import os

import pytest

from detection import mining
from detection.models import Effect, Proposal
from ingest import recency
from ingest.config import Config
from ingest.models import Session, Tombstone
from ingest.pipeline import ingest
from ingest.sources import signature
from skilldash.serving import watching
from skilldash.serving.pacing import Pace
from skilldash.updating import preview, update
from tests.candidates.habits import regenerate_fixtures
from tests.effect.acceptance import accepted
from tests.transcripts import Transcript

SECOND = 1000


def refreshes(seconds, cost, is_written):
    """When they happen, after a first one that was asked for."""
    pace, times = Pace(asked=False), []
    for now in range(SECOND, seconds * SECOND, SECOND):
        if is_written(now // SECOND):
            pace.note_reading(now)
        if pace.behind_since and pace.is_due(now):
            pace.note_refresh(now, cost, was_asked=False)
            times.append(now // SECOND)
    return times


def test_a_session_that_never_pauses_is_mined_seldom_but_is_mined():
    assert refreshes(600, 2 * SECOND, lambda second: True) == [121, 322, 523]


def test_a_session_is_mined_soon_after_it_goes_still():
    assert refreshes(600, 2 * SECOND, lambda second: second <= 30) == [34]


def test_many_pauses_do_not_raise_the_cost_above_its_share():
    assert 2 * len(refreshes(3600, 2 * SECOND, lambda second: second % 10 == 0)) / 3600 <= 0.04


def test_looking_at_many_projects_files_is_done_less_often():
    pace = Pace(asked=False)
    pace.note_refresh(0, 500, was_asked=False)
    assert (pace.is_due(99 * SECOND), pace.is_due(100 * SECOND)) == (False, True)


def test_a_form_that_changes_something_asks_for_a_refresh(client, monkeypatch):
    monkeypatch.setattr(watching.watcher, "pace", Pace(asked=False))
    client.get("/")
    assert not watching.watcher.pace.asked
    client.post("/settings/thresholds/", {"threshold": 4})
    assert watching.watcher.pace.asked


@pytest.mark.parametrize(
    ("setting", "serving", "mined"), [("defer_days", False, 0), ("threshold", False, 1), ("threshold", True, 0)]
)
def test_only_a_setting_that_mining_uses_mines_and_never_in_a_servers_request(
    client, config_dir, project_dir, monkeypatch, setting, serving, mined
):
    regenerate_fixtures(config_dir, project_dir, range(5))
    update()
    calls = []
    monkeypatch.setattr(mining, "mine_project", lambda *arguments: calls.append(1) or [])
    monkeypatch.setattr(watching.watcher, "watching", serving)
    client.post("/settings/thresholds/", {setting: 4})
    assert len(calls) == mined


def test_it_sees_every_change_under_folders_that_it_no_longer_lists(config_dir):
    session, seen = Transcript(config_dir).user("one").save(), set()
    (helpers := session.path.with_suffix("") / "subagents").mkdir(parents=True)
    for change in (
        session.user("two").save,
        (helpers / "agent-1.jsonl").touch,
        Transcript(config_dir, "/new").save,
        session.path.unlink,
    ):
        for folder, _, _ in os.walk(config_dir):
            os.utime(folder, (0, 0))
        seen.add(before := signature(Config()))
        assert signature(Config()) == before
        change()
        assert signature(Config()) not in seen


@pytest.fixture
def long_history(db, config_dir, project_dir, monkeypatch):
    regenerate_fixtures(config_dir, project_dir, range(5))
    monkeypatch.setattr(recency, "FIRST_BYTES", sum(path.stat().st_size for path in config_dir.rglob("*.jsonl")))
    for day in range(4):
        Transcript(config_dir, "/code/earlier", day=-100 - day).user("look").bash(
            "ls", "x" * recency.FIRST_BYTES
        ).save()


def test_a_first_reading_proposes_from_the_latest_project_before_it_reads_the_rest(long_history, project_dir):
    preview()
    assert set(Session.objects.values_list("cwd", flat=True)) == {str(project_dir)}
    early = Proposal.objects.get(state="pending")
    update()
    assert Session.objects.filter(cwd="/code/earlier").count() == 4
    assert Proposal.objects.get(state="pending").id == early.id


def test_nothing_is_read_early_once_anything_has_been_forgotten(long_history):
    Tombstone.objects.create(key=1)
    preview()
    assert not Session.objects.exists()


def test_many_doubtful_sessions_do_not_flood_the_terminal(db, config_dir):
    for number in range(30):
        Transcript(config_dir).user(f"request {number}").save()
    warnings = ingest().warnings
    assert len(warnings) == 11 and warnings[-1].startswith("20 more sessions")


def test_a_decision_in_a_terminal_is_followed_at_once(db, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(5))
    watcher = watching.Watcher()
    watcher.check(print)
    watcher.pace.next_look = float("inf")
    accepted(Proposal.objects.get())
    watcher.check(print)
    assert Effect.objects.count() == 1
