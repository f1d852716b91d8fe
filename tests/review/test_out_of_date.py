"""Decisions made from a page that no longer shows how things stand."""

from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from ingest.lock import named_lock
from tests.review.proposals import form_of, press, propose, state_of


@pytest.fixture
def rules(db, project_dir):
    return [propose(project_dir, name, home="rule", draft=f"- Mind {name}.\n") for name in "abc"]


def test_a_bulk_decision_names_and_undoes_only_what_it_moved(client, rules):
    press(client, rules[0], "accept")
    press(client, rules[2], "dismiss", reason="Never")

    warning, done = client.post("/inbox/defer/", {"id": list("abc")}, follow=True).context["messages"]
    client.post(done.extra_tags)

    assert (str(warning).startswith("Left 2 proposals alone"), str(done)) == (True, "Deferred b.")
    assert [*map(state_of, rules), rules[2].reason] == ["accepted", "pending", "dismissed", "Never"]


@pytest.mark.parametrize("button", ["defer", "dismiss"])
def test_a_joined_proposal_is_not_decided_by_itself(client, rules, button):
    form = form_of(client, rules[1])
    press(client, rules[0], "join", partner="b")

    assert "Left b alone" in press(client, rules[1], button, form).text
    with pytest.raises(CommandError, match="joined to a"):
        call_command("suggest", f"--{button}", "b")
    assert state_of(rules[1]) == "pending"


@pytest.mark.parametrize("button", ["accept", "defer"])
def test_a_decision_says_so_when_the_writers_lock_cannot_be_taken(client, rules, button):
    lock = Path(named_lock("writer").lock_file)
    lock.unlink(missing_ok=True)
    lock.mkdir()

    assert "Cannot use" in client.post(f"/proposals/a/{button}/", follow=True).text
    assert state_of(rules[0]) == "pending"
