import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.library.files import put_skill
from tests.library.shop import EMOJI, Shop
from tests.review.proposals import propose, skill_text, state_of
from tests.writer.plans import snapshot


@pytest.fixture
def proposal(transactional_db, project_dir):
    return propose(project_dir, id="c1")


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def test_it_lists_pending_proposals_in_the_agreed_shape(proposal, project_dir):
    propose(project_dir, "gone", state="dismissed")
    (listed,) = json.loads(run("suggest", "--json"))
    assert listed.items() >= {"id": "c1", "kind": "candidate", "name": "run-checks", "state": "pending"}.items()
    assert listed["target"] == str(project_dir / ".claude/skills/run-checks/SKILL.md")
    assert "+1. Run `make check`." in listed["diff"]
    assert "gone" in run("suggest", "--all") and "gone" not in run("suggest")


def test_it_shows_a_proposal_without_terminal_controls(transactional_db, project_dir):
    propose(project_dir, summary="a\x1b[2Jb", draft=skill_text() + "\x1b]0;title\x07")
    assert "\x1b" not in run("suggest") + run("suggest", "--show", "run-checks")
    assert not snapshot(project_dir)


def test_it_accepts_into_another_folder_and_undoes(proposal, tmp_path, monkeypatch):
    (other := tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path)
    file = other / ".claude/skills/run-checks/SKILL.md"
    assert f"Wrote {file}" in run("suggest", "--accept", "run-checks", "--to", "other")
    assert "accepted already" in run("suggest", "--accept", "c1")
    assert json.loads(run("suggest", "--all", "--json"))[0]["target"] == str(file)
    assert "pending again" in run("undo")
    assert not snapshot(other) and state_of(proposal) == "pending"


def test_it_points_to_the_option_when_the_project_is_gone(proposal, project_dir):
    project_dir.rmdir()
    with pytest.raises(CommandError, match=r"is gone .* --to DIR"):
        run("suggest", "--accept", "c1")


def test_it_defers_dismisses_and_restores(proposal):
    assert "deferred until" in run("suggest", "--defer", "c1")
    run("suggest", "--dismiss", "c1", "--reason", "noise")
    assert (state_of(proposal), proposal.reason) == ("dismissed", "noise")
    with pytest.raises(CommandError, match="--restore c1"):
        run("suggest", "--defer", "c1")
    assert json.loads(run("suggest", "--restore", "c1", "--json"))["state"] == "pending"


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["suggest", "--show", "absent"], "No proposal has the id or name absent"),
        (["suggest", "--to", "x"], "--to goes with"),
        (["suggest", "--defer", "c1", "--reason", "x"], "--reason goes with"),
        (["suggest", "--accept", "c1", "--to", ""], "--to needs a folder"),
        (["suggest", "--show", "\udcff"], "is not valid text"),
        (["hooks", "install", "--project", "~nobody-here"], "no folder"),
        (["undo"], "no change to undo"),
        (["undo", "9" * 30], "There is no change"),
    ],
)
def test_it_explains_a_mistake(proposal, arguments, sentence):
    with pytest.raises(CommandError, match=sentence):
        run(*arguments)


def test_it_asks_for_an_id_when_a_name_is_shared(proposal, tmp_path):
    propose(tmp_path / "blog", id="c2")
    with pytest.raises(CommandError, match="use an id: c1, c2"):
        run("suggest", "--accept", "run-checks")


@pytest.mark.parametrize("arguments", [["suggest", "--accept", "c1"], ["undo"]])
def test_it_refuses_to_write_for_an_agent(proposal, project_dir, monkeypatch, arguments):
    monkeypatch.setenv("CLAUDECODE", "1")
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with pytest.raises(CommandError, match="use the dashboard"):
        run(*arguments)
    assert not snapshot(project_dir) and "run-checks" in run("suggest")


def test_it_shows_and_decides_refinements_and_agents(transactional_db, config_dir, project_dir):
    shop = Shop(config_dir, project_dir)
    for name in ("plan-work", "tidy-up"):
        put_skill(shop.claude, name, skill_text(name))
    shop.correct(*EMOJI)
    shop.use("plan-work", "tidy-up")
    before, found = snapshot(project_dir), {each["kind"]: each for each in json.loads(run("suggest", "--json"))}
    assert found["refinement"]["target"] == str(shop.path)
    for kind in ("refinement", "agent"):
        assert found[kind]["diff"] in run("suggest", "--show", found[kind]["id"])
        assert f"Wrote {found[kind]['target']}" in run("suggest", "--accept", found[kind]["id"])
    assert "emoji" in shop.text
    run("undo")
    run("undo")
    assert snapshot(project_dir) == before
