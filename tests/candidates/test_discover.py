import io
import json

import pytest
from django.core.management import CommandError, call_command

from detection.models import Proposal
from skilldash.review.decisions import dismiss
from skilldash.review.inbox import find_proposal
from tests.candidates.habits import COMMANDS, regenerate_fixtures

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


def run(command, *arguments):
    output = io.StringIO()
    call_command(command, *map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def candidates(*arguments):
    return json.loads(run("discover", "--json", *arguments))["candidates"]


@pytest.fixture
def sessions(config_dir, project_dir):
    return regenerate_fixtures(config_dir, project_dir, range(5))


def test_it_gives_each_candidate_with_its_draft_and_evidence(sessions):
    found = json.loads(run("discover", "--json", "--incremental"))
    best = found["candidates"][0]
    assert (found["sessionsScanned"], found["projectsScanned"]) == (5, 1)
    assert (best["type"], best["occurrences"], best["scope"], best["home"]) == ("request", 5, "project", "skill")
    assert {"id", "pattern", "confidence", "suggestedName", "suggestedDescription"} < set(best)
    released = {"firstSeen", "lastSeen", "sessionIds", "coOccurringFiles", "coOccurringTools"}
    assert set(best["evidence"]) == {*released, "clients"}
    assert best["evidence"]["sessionIds"] == [session.id for session in sessions]
    assert COMMANDS[0] in best["draft"]
    assert f"1. {best['suggestedName']} ({best['id']})" in run("discover", "--max", 1)


def test_two_databases_give_the_same_answer(sessions, skilldash, tmp_path):
    answers = [
        skilldash("discover", "--json", env={"SKILLDASH_HOME": str(tmp_path / seed), "PYTHONHASHSEED": seed}).stdout
        for seed in "12"
    ]
    assert answers[0] == answers[1]


def test_a_period_counts_only_its_own_evidence(sessions):
    whole = candidates()[0]
    early, late = (
        candidates("--as-of", "2026-03-05")[0],
        candidates("--as-of", "2026-03-07", "--since", "2026-03-04")[0],
    )
    assert (early["occurrences"], late["occurrences"]) == (4, 3)
    assert early["id"] == late["id"] == whole["id"]


@pytest.mark.parametrize("view", [("--threshold", 50), ("--since", "1h"), ("--as-of", "2020-01-01")])
def test_a_view_takes_nothing_out_of_the_inbox(sessions, view):
    before = candidates()
    assert candidates(*view) == []
    assert candidates() == before


def test_what_only_a_view_shows_stays_out_of_the_inbox_and_can_be_dismissed(config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(2))
    best = candidates("--threshold", 2)[0]
    assert not Proposal.objects.exists()
    dismiss([find_proposal(best["id"]).id], 0)
    regenerate_fixtures(config_dir, project_dir, range(2, 6))
    assert not [each for each in candidates() if COMMANDS[0] in each["draft"]]


def test_it_filters_by_project_scope_and_kind(sessions, config_dir, project_dir):
    regenerate_fixtures(config_dir, "/code/blog", [0], commands=["hugo"], entrypoint="sdk-cli")
    assert candidates("--project", project_dir, "--scope", "project", "--kind", "request")
    assert not candidates("--project", "/code/blog")
    assert "needs evidence from two projects" in run("discover", "--scope", "user")
    assert "No candidate matches --kind tool" in run("discover", "--kind", "tool")


def test_an_empty_result_says_why_and_what_to_try(config_dir, project_dir):
    assert "CLAUDE_CONFIG_DIR" in run("discover")
    regenerate_fixtures(config_dir, project_dir, range(3), entrypoint="sdk-cli")
    assert "headless" in run("discover")
    regenerate_fixtures(config_dir, project_dir, [3])
    assert "Try --threshold 2" in run("discover")
    assert "Try without --since" in run("discover", "--since", "1h")
    regenerate_fixtures(config_dir, project_dir, range(4, 8))
    candidates()
    Proposal.objects.update(state="dismissed")
    assert "suggest --all" in run("discover")


@pytest.mark.parametrize(
    "arguments",
    [
        "--threshold=0",
        "--threshold=x",
        "--max=-1",
        "--since=soon",
        "--since=0d",
        "--since=2999-01-01",
        "--as-of=2026-13-45",
        "--as-of=9999-12-31",
        "--scope=team",
        "--kind=skills",
    ],
)
def test_a_bad_value_gets_one_sentence_that_names_the_option(arguments):
    with pytest.raises(CommandError, match=f"^{arguments.partition('=')[0]} "):
        run("discover", arguments)


def test_an_unknown_project_is_an_error():
    with pytest.raises(CommandError, match="No sessions are stored for the project"):
        run("discover", "--project", "/code/nowhere")


def test_replaying_a_history_week_by_week_brings_nothing_back(config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(3))
    dismiss([each["id"] for each in candidates()], 0)
    assert Proposal.objects.filter(state="dismissed").exists()
    for week, commands in enumerate([COMMANDS, (*COMMANDS, "make verify-totals"), COMMANDS[::-1]], start=1):
        regenerate_fixtures(config_dir, project_dir, range(7 * week, 7 * week + 3), commands)
        assert not [each["pattern"] for each in candidates() if COMMANDS[0] in each["draft"]]
