import pytest

from detection.candidates.identity import fingerprint, likeness, match, pattern_id
from detection.patterns import Recovery
from tests.candidates.patterns import actions, recovery, request, routine, rule

FIX = [Recovery("make", "missing separator in Makefile", 3, 3)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (request("review comments", range(3)), request("feedback pull address", range(12))),
        (request("review comments", range(12)), request("bugbot", range(9, 12))),
        (routine(["make fmt", "make lint"], range(3)), routine(["make fmt", "make lint", "make test"], range(1, 9))),
        (rule("always use pnpm here", range(3)), rule("use pnpm, always", range(50, 53))),
        (rule("必ず日本語で答えて", range(3)), rule("必ず日本語で返答", range(6))),
        (routine(["make a", "make b"], range(6), recoveries=FIX), recovery("missing separator in Makefile", range(4))),
        (rule("update the changelog", range(3)), request("changelog update", range(5))),
    ],
    ids=["grown", "split", "longer", "evidence pruned", "Japanese", "part split off", "another kind"],
)
def test_it_knows_a_job_again(old, new):
    assert likeness(fingerprint(old), fingerprint(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (request("review comments", range(5)), routine(["make fmt", "make lint"], range(5))),
        (rule("always use pnpm", range(5)), rule("never commit to main", range(5))),
        (routine(["make fmt", "make lint"], range(5)), routine(["make lint", "make deploy"], range(2, 7))),
        (request("review", range(3), actions=actions("make a", "make b")), routine(["make a", "make b"], range(40))),
        (request("review comments", range(5)), request("release notes", range(4, 9))),
        (rule("always use pnpm", range(3)), rule("always use pnpm", range(5, 9), project=2)),
        (recovery("missing separator in Makefile", range(3)), routine(["make a", "make b"], range(40), recoveries=FIX)),
    ],
    ids=[
        "same turns",
        "two rules",
        "one shared step",
        "a routine beyond one request",
        "one shared turn",
        "another project",
        "a far larger job",
    ],
)
def test_it_keeps_different_jobs_apart(old, new):
    assert not likeness(fingerprint(old), fingerprint(new))


def test_the_closest_half_of_a_split_carries_the_proposal_on():
    halves = [fingerprint(request("bugbot", range(3))), fingerprint(request("review", range(3, 10)))]
    heirs, alike = match(halves, {"old": [fingerprint(request("review comments", range(10)))]})
    assert heirs == {1: "old"}
    assert alike[0] == ["old"]


def test_a_merged_cluster_carries_on_its_closest_proposal():
    proposals = {"small": [fingerprint(request("a", range(3)))], "large": [fingerprint(request("b", range(3, 10)))]}
    heirs, _ = match([fingerprint(request("c", range(10)))], proposals)
    assert heirs == {0: "large"}


def test_an_id_depends_on_the_pattern_alone():
    assert pattern_id(rule("use pnpm", range(3))) == pattern_id(rule("use pnpm", range(9)))
    assert pattern_id(rule("use pnpm", range(3))) != pattern_id(rule("use pnpm", range(3), project=2))
