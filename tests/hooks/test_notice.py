import json
import os

import pytest

from detection.models import Proposal
from detection.notices import write_notices
from ingest.models import Project
from skilldash.review.decisions import dismiss
from tests.hooks.events import fire, payload

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("busy_worker")]


def candidate(path="/code/shop", **fields):
    project, _ = Project.objects.get_or_create(path=path)
    fields = {"kind": "candidate", "occurrences": 5, **fields}
    Proposal.objects.create(id=str(Proposal.objects.count()), project=project, **fields)
    write_notices()


def start(cwd="/code/shop", source="startup", **env):
    return fire(payload("SessionStart", cwd=cwd, source=source), **env).stdout


def test_it_tells_the_user_and_not_the_model():
    candidate()
    shown = json.loads(start("/code/shop/src/api"))
    assert list(shown) == ["systemMessage"]
    assert "1 suggestion for this project" in shown["systemMessage"]


def test_it_appears_once_a_day(data_dir):
    candidate()
    assert [bool(start()), bool(start())] == [True, False]
    [marker] = (data_dir / "notices").glob("shown-*")
    os.utime(marker, (0, marker.stat().st_mtime - 86_401))
    assert start()


@pytest.mark.parametrize("fields", [{"occurrences": 4}, {"state": "dismissed"}, {"kind": "refinement"}])
def test_it_needs_a_pending_candidate_from_five_sessions(fields):
    candidate(**fields)
    assert start() == ""


def test_it_keeps_quiet_elsewhere_and_at_other_times():
    Project.objects.create(path="/code/shop/vendor/other")
    candidate()
    assert start("/code/shopping") == start("/code/shop/vendor/other") == start(source="compact") == ""
    assert start(SKILLDASH_HOOK_PROFILE="minimal") == fire(payload("SessionEnd")).stdout == ""
    assert start()


def test_it_follows_a_decision_at_once():
    candidate()
    dismiss(["0"], 1)
    assert start() == ""


def test_it_knows_a_windows_folder():
    candidate("C:\\work\\shop")
    assert start("c:\\work\\shop\\src")
