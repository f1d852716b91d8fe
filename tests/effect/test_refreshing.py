"""A refresh runs beside live sessions, so it reads only what has changed."""

import pytest

from detection.effect import counting
from detection.effect.refreshing import refresh_effects
from detection.models import Effect
from detection.observations import Observations
from ingest import clock
from ingest.config import load_config
from ingest.pipeline import ingest
from skilldash.usage.effects import answers
from tests.candidates.habits import the_candidate
from tests.effect.acceptance import accept_the_rule, accepted, request, since, stumble, succeed, the_answer

pytestmark = pytest.mark.slow


def observed():
    ingest()
    observations = Observations(load_config(), clock.now())
    assert observations.signatures
    return observations


@pytest.fixture
def later(work):
    work(range(4), stumble)
    accept_the_rule()
    sessions = work(since(6), succeed)
    the_answer()
    return sessions


@pytest.fixture
def read(monkeypatch):
    ids, stream = [], counting.stream_sessions

    def watched(sessions):
        for session in stream(sessions):
            ids.append(session.id)
            yield session

    monkeypatch.setattr(counting, "stream_sessions", watched)
    return ids


def test_it_reads_nothing_for_a_change_in_another_project(work, later, django_assert_max_num_queries):
    [elsewhere] = work([40], succeed, cwd="/code/blog")
    refresh_effects(observed())
    elsewhere.bash("make").save()
    observations = observed()
    with django_assert_max_num_queries(5):
        refresh_effects(observations)


def test_it_reads_a_live_session_once_for_all_proposals(work, later, read):
    work(range(5, 9), request(searches=8))
    accepted(the_candidate())
    refresh_effects(observed())
    read.clear()
    stumble(later[-1], 0).save()
    refresh_effects(observed())
    assert (read, Effect.objects.count()) == ([later[-1].id], 2)
    assert any(answer.sentence.endswith("in 1 of 6 since.") for answer in answers())


def test_counting_on_gives_what_counting_afresh_does(work, later):
    stumble(later[2], 0).save()
    work([30, 31], succeed)
    counted_on = the_answer().comparison
    Effect.objects.all().delete()
    refresh_effects(observed())
    assert answers()[0].comparison == counted_on


def test_it_starts_afresh_from_what_another_version_stored(client, later):
    Effect.objects.update(revision="", progress=b"\x01", data={"verdict": "helped"})
    assert "are being counted" in client.get("/usage/effects/").text
    refresh_effects(observed())
    assert answers()[0].sentence.endswith("in none of 6 since.")
