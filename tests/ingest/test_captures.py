"""Transcripts written by the real client, against the counts known to be true of them."""

import re
import tarfile
from collections import Counter

import pytest

from ingest.models import Activation, AgentRun, Call, Event, Reply, Session, Turn
from ingest.pipeline import ingest
from tests.shared import SHARED, shared_path

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

ROW = re.compile(r"^\| \d\d \| (\w+) \| \d+ \| \d+ \| (\d+) \| (\d+) / \d+ \| (\d+) \| (\d+) \| \d+ / (\d+) \|", re.M)


@pytest.fixture
def captures():
    folder = shared_path("data/captures")
    ingest([folder])
    return folder


def numbered(number):
    return f"00000000-0000-4000-8000-{number:012}"


def test_it_finds_the_true_counts_of_every_session(captures):
    rows = ROW.findall((captures / "README.md").read_text())
    assert len(rows) == Session.objects.listed().count() == 23
    for name, *expected in rows:
        session = Session.objects.get(id__startswith=numbered(int(name)) if len(name) < 8 else name)
        calls = Call.objects.filter(session=session, agent="")
        found = [
            Turn.objects.filter(session=session, arrival__in=["prompt", "queued"]).count(),
            Reply.objects.filter(session=session, agent="").count(),
            calls.count(),
            calls.exclude(outcome="ok").count(),
            Call.objects.filter(session=session).exclude(agent="").count(),
        ]
        assert found == [int(count) for count in expected], name


def test_it_counts_tokens_once_for_each_reply(captures):
    session = Session.objects.get(id=numbered(1))
    tokens = (session.input_tokens, session.output_tokens, session.cache_read_tokens, session.cache_write_tokens)
    assert tokens == (12 * 100, 12 * 50, 12 * 300, 12 * 20)


def test_it_sees_skills_by_every_route(captures):
    used = Activation.objects.filter(session_id=numbered(3)).order_by("at")
    assert list(used.values_list("skill", "route", "forked")) == [
        ("run-tests", "model", False),
        ("run-tests", "model", False),
        ("run-tests", "typed", False),
        ("ship", "typed", False),
        ("audit", "model", True),
        ("audit", "typed", True),
    ]
    assert set(Activation.objects.filter(session_id=numbered(4)).values_list("route", flat=True)) == {"agent"}
    assert not Activation.objects.filter(skill__in=["model-only", "inline-write", "context"]).exists()


def test_it_knows_how_each_agent_ended(captures):
    runs = AgentRun.objects.filter(session_id=numbered(4))
    assert Counter(runs.values_list("outcome", "background")) == {
        ("completed", False): 2,
        ("completed", True): 1,
        ("failed", False): 1,
        ("failed", True): 1,
        ("turn-limit", False): 1,
        ("interrupted", False): 1,
    }


def test_it_tells_refusals_from_denials_and_interruptions(captures):
    def outcomes(number):
        calls = Call.objects.filter(session_id=numbered(number)).exclude(outcome="ok")
        return list(calls.order_by("at").values_list("outcome", flat=True))

    assert outcomes(21) == ["denied"] * 3
    assert outcomes(6) == ["refused", "refused", "interrupted"]
    assert Turn.objects.get(session_id=numbered(6), arrival="refusal").text == "use the Write tool instead"
    assert Event.objects.filter(session_id=numbered(10), kind="rewind").exists()


@pytest.mark.parametrize("archive", sorted(SHARED.glob("data/histories/*.tar.xz")), ids=lambda path: path.name)
def test_it_reads_a_real_history_without_an_error(archive, tmp_path):
    with tarfile.open(archive) as history:
        history.extractall(tmp_path / "unpacked", filter="data")
    report = ingest(list((tmp_path / "unpacked").iterdir()))
    assert report.skipped_lines == 0
    assert not [warning for warning in report.warnings if warning.startswith("Cannot")]
    assert Call.objects.exists()
