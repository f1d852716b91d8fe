import pytest

from ingest import clock
from ingest.config_file import save_config
from ingest.models import Session
from ingest.pipeline import ingest
from tests.transcripts import START, Transcript

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def on_day(monkeypatch, config_dir):
    """Ingests on that day, and gives the warnings. Two sessions are kept for 30 days."""
    for day in (0, 1):
        Transcript(config_dir, day=day).user("hello").save()
    save_config({"max_age_days": 30})

    def run(day):
        monkeypatch.setattr("time.time_ns", lambda: (clock.milliseconds(START) + day * clock.DAY) * 1_000_000)
        return " ".join(ingest().warnings)

    return run


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_clock_that_leaps_ahead_deletes_nothing(on_day, config_dir, data_dir, upgraded):
    on_day(2)
    if upgraded:
        (data_dir / "clock.trusted").unlink()
    Transcript(config_dir, day=401).user("by the wrong clock").save()
    assert "400 days ahead" in on_day(402)
    on_day(403)
    assert "days ahead" not in on_day(4)
    assert Session.objects.count() == 3


def test_time_that_passes_as_usual_deletes(on_day):
    assert [on_day(day) for day in (2, 12, 22, 31)] == [""] * 4
    assert Session.objects.count() == 1


def test_after_a_long_absence_deleting_waits_a_week(on_day):
    counts = []
    for day in (2, 60, 66, 67):
        on_day(day)
        counts.append(Session.objects.count())
    assert counts == [2, 2, 2, 0]


def test_the_user_can_vouch_for_the_date(on_day, client):
    on_day(2)
    on_day(60)
    client.post("/settings/retention/", {"max_age_days": "30", "confirmed": ""})
    assert Session.objects.count() == 0


def test_what_a_wrong_clock_kept_from_the_first_run_is_read_once_it_is_right(on_day):
    on_day(402)
    assert Session.objects.count() == 0
    on_day(2)
    assert Session.objects.count() == 2


def test_a_second_leap_starts_the_wait_again(on_day):
    for day in (2, 402, 802):
        on_day(day)

    assert Session.objects.count() == 2
