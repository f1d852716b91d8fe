import pytest

from detection.candidates.inbox import update_inbox
from detection.models import Proposal
from detection.observations import Observations
from ingest.config import Config
from ingest.models import Project
from tests.candidates.patterns import actions, request, rule


@pytest.fixture(autouse=True)
def project(db):
    return Project.objects.create(id=1, path="/code/1", name="shop")


def job(words, turns, **fields):
    name = words.replace(" ", "-")
    return request(words, turns, name=name, title=words, **{"actions": actions("make lint"), **fields})


def inbox_after(*patterns):
    update_inbox(patterns, Observations(Config(), 1))
    return list(Proposal.objects.filter(state="pending").order_by("name"))


def test_a_candidate_keeps_its_id_as_its_evidence_grows():
    [first] = inbox_after(job("review comments", range(3)))
    [later] = inbox_after(job("address feedback", range(8)))
    assert (later.id, later.occurrences, later.name) == (first.id, 8, "address-feedback")


@pytest.mark.parametrize("state", ["dismissed", "accepted", "deferred"])
def test_neither_half_of_a_decided_candidate_comes_back(state):
    inbox_after(job("review comments", range(8)))
    Proposal.objects.update(state=state)
    assert inbox_after(job("review", range(4)), job("comments", range(4, 10))) == []


def test_a_dismissal_follows_a_cluster_that_drifts():
    inbox_after(job("alpha", range(4)))
    Proposal.objects.update(state="dismissed", details={}, draft="")
    for start, words in ((2, "beta"), (4, "gamma"), (6, "delta")):
        assert inbox_after(job(words, range(start, start + 4))) == []


def test_an_accepted_candidate_keeps_the_evidence_that_it_had():
    inbox_after(job("review comments", range(3)))
    Proposal.objects.update(state="accepted")
    inbox_after(job("review comments", range(9)))
    assert Proposal.objects.get().turn_uuids == ["t0", "t1", "t2"]


def test_a_candidate_that_is_undone_during_a_refresh_stays():
    [undone] = inbox_after(job("review comments", range(3)))
    update_inbox([], Observations(Config(), 1, decided=frozenset([undone.id])).renewed())
    assert Proposal.objects.get().state == "pending"
    assert inbox_after() == []


def test_dismissing_one_job_leaves_another_in_the_same_turns():
    inbox_after(job("review comments", range(3)))
    Proposal.objects.update(state="dismissed")
    [other] = inbox_after(job("review comments", range(4)), rule("never use npm", range(4), name="no-npm"))
    assert other.home == "rule"


def test_fresh_evidence_leaves_the_users_text_name_and_scope():
    inbox_after(job("review comments", range(3)))
    Proposal.objects.update(edited="Mine", name="mine", scope="user")
    [later] = inbox_after(job("address feedback", range(8)))
    assert (later.text, later.name, later.scope, later.occurrences) == ("Mine", "mine", "user", 8)


@pytest.mark.parametrize(
    ("fields", "stays"), [({}, 0), ({"edited": "Mine"}, 1), ({"pinned": True}, 1), ({"state": "dismissed"}, 1)]
)
def test_a_candidate_without_a_pattern_leaves_unless_the_user_has_touched_it(fields, stays):
    inbox_after(job("review comments", range(3)))
    Proposal.objects.update(kind="candidate", **fields)
    inbox_after(job("review comments", range(3), left_out="A skill covers it."))
    assert Proposal.objects.count() == stays


def test_it_gives_no_candidate_a_name_that_is_in_use(config_dir):
    (config_dir / "commands").mkdir()
    (config_dir / "commands" / "ship.md").write_text("Ship it.")
    found = inbox_after(job("ship", range(3)), job("verify", range(3, 6)))
    assert [each.name for each in found] == ["ship-routine", "verify-routine"]
    assert "name: ship-routine\n" in found[0].draft


def test_it_withholds_a_dangerous_command_and_notes_that_outside_the_draft():
    [found] = inbox_after(job("set up", range(3), actions=actions("make deps", "sudo make install")))
    assert "sudo" not in found.draft
    assert found.details["withheld"] == [["sudo make install", "runs as root"]]


def test_a_name_is_unique_within_its_project_and_not_reused_after_a_dismissal():
    Project.objects.create(id=2, path="/code/2", name="blog")
    assert [each.name for each in inbox_after(job("ship", range(3)), job("ship", range(3, 6), project=2))] == [
        "ship"
    ] * 2
    Proposal.objects.update(state="dismissed")
    [other] = inbox_after(request("publish", range(10, 13), name="ship", actions=actions("make site")))
    assert other.name != "ship"
