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
    assert "399 days ahead" in on_day(402)
    assert "399 days ahead" in on_day(411)
    assert "days ahead" not in on_day(4)
    assert Session.objects.count() == 3


def test_time_that_passes_as_usual_deletes(on_day):
    assert [on_day(day) for day in (2, 12, 22, 31)] == [""] * 4
    assert Session.objects.count() == 1


@pytest.mark.parametrize("leap", [58, 400])
def test_after_a_break_or_under_a_wrong_date_sessions_get_their_full_time_and_no_more(on_day, leap):
    on_day(2)
    counts = []
    for day in (2, 10, 20, 29, 31, 32):
        on_day(leap + day)
        counts.append(Session.objects.count())
    assert counts == [2, 2, 2, 2, 1, 0]


def test_a_break_does_not_lengthen_the_life_of_later_sessions(on_day, config_dir):
    on_day(2)
    Transcript(config_dir, day=100).user("back again").save()
    for day in (101, 111, 121, 130):
        on_day(day)
    assert Session.objects.count() == 1
    assert (on_day(131), Session.objects.count()) == ("", 0)


def test_sessions_show_that_time_passed_while_skilldash_did_not_run(on_day, config_dir):
    on_day(2)
    for day in range(10, 60, 10):
        Transcript(config_dir, day=day).user(f"day {day}").save()
    assert (on_day(61), Session.objects.count()) == ("", 2)


@pytest.mark.parametrize("record", [None, b"", b"damaged"])
def test_a_wrong_date_deletes_nothing_when_the_record_of_runs_is_lost(on_day, config_dir, data_dir, record):
    on_day(2)
    Transcript(config_dir, day=401).user("by the wrong clock").save()
    on_day(402)
    (data_dir / "clock.trusted").unlink()
    if record is not None:
        (data_dir / "clock.trusted").write_bytes(record)
    on_day(410)
    assert Session.objects.count() == 3


def test_a_clock_that_falls_back_and_is_corrected_deletes_nothing(on_day):
    for day in (2, -4000, -3990, 3):
        on_day(day)
    assert Session.objects.count() == 2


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


def test_no_number_of_leaps_deletes_anything(on_day):
    for day in (2, 402, 410, 470, 802, 3):
        on_day(day)

    assert Session.objects.count() == 2
