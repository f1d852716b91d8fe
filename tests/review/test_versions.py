"""The page, the saved choices and the plan are one version."""

import pytest

from detection.models import Proposal
from skilldash.models import Change
from skilldash.review.choices import posted_choices
from skilldash.review.suggesting import accept as accept_in_a_terminal
from tests.candidates.habits import regenerate_fixtures, the_candidate
from tests.review.proposals import form_of, press, propose, skill_text, state_of
from tests.writer.plans import snapshot

pytestmark = pytest.mark.slow
MINE, THEIRS = skill_text() + "2. Mine.\n", skill_text() + "2. Theirs.\n"
AGENT = "---\nname: run-checks\ndescription: Runs the checks.\n---\n\nRun them.\n"


@pytest.fixture
def proposal(db, project_dir):
    return propose(project_dir)


@pytest.fixture
def file(project_dir):
    return project_dir / ".claude/skills/run-checks/SKILL.md"


def text_of(proposal):
    proposal.refresh_from_db()
    return proposal.text


def as_released(form):
    return {name: values for name, values in form.items() if name not in ("version", "tab", "home", "choices_shown")}


def take_up(client, proposal, position=0):
    proposal.refresh_from_db()
    return press(client, proposal, f"take-up/{proposal.set_aside[position]['key']}")


@pytest.mark.parametrize(
    ("fields", "written"), [({}, "skills/run-checks/SKILL.md"), ({"home": "rule", "draft": "- Use uv.\n"}, "CLAUDE.md")]
)
def test_all_my_projects_outweighs_a_folder_that_was_filled_in(client, project_dir, config_dir, fields, written):
    proposal = propose(project_dir, **fields)
    press(client, proposal, "save", folder=str(project_dir))
    page = press(client, proposal, "accept", scope="user").text
    assert (config_dir / written).exists() and not snapshot(project_dir)
    assert "All projects" in page


def test_an_agent_that_is_given_a_folder_is_no_longer_said_to_be_for_all_projects(client, project_dir):
    agent = propose(project_dir, kind="agent", home="agent", scope="user", draft=AGENT)
    assert "All projects" not in press(client, agent, "accept", folder=str(project_dir)).text
    assert (project_dir / ".claude/agents/run-checks.md").exists()


def test_a_folder_named_in_a_terminal_outweighs_the_saved_scope(client, proposal, project_dir, file):
    press(client, proposal, "save", scope="user")
    proposal.refresh_from_db()
    accept_in_a_terminal(proposal, str(project_dir), 1)
    assert file.exists()


def test_a_tab_that_is_behind_neither_erases_an_edit_nor_accepts(client, proposal, file):
    behind = form_of(client, proposal)
    press(client, proposal, "save", text=MINE)
    assert "changed in another tab" in press(client, proposal, "accept", behind).text
    assert (text_of(proposal), proposal.state, proposal.set_aside, file.exists()) == (MINE, "pending", [], False)
    press(client, proposal, "accept")
    assert file.read_text() == MINE


@pytest.mark.parametrize("button", ["save", "defer", "dismiss", "reset", "as/rule", "download", "save-and-rewrite"])
def test_no_button_of_a_tab_that_is_behind_loses_either_text(client, proposal, button):
    behind = form_of(client, proposal)
    press(client, proposal, "save", text=MINE)
    press(client, proposal, button, behind, text=THEIRS)
    assert text_of(proposal) == MINE
    client.post("/inbox/restore/?id=run-checks")
    take_up(client, proposal)
    assert text_of(proposal) == THEIRS
    take_up(client, proposal)
    assert text_of(proposal) == MINE


@pytest.mark.parametrize("shape", [dict, as_released])
def test_it_never_reports_as_accepted_a_text_that_was_not_written(client, proposal, file, shape):
    late = shape(form_of(client, proposal))
    press(client, proposal, "accept")
    page = press(client, proposal, "accept", late, text=MINE)
    (toast,) = page.context["messages"]
    assert toast.level_tag == "error" and "neither saved nor written" in toast.message
    assert file.read_text() == skill_text() and "2. Mine." in page.text


def test_a_tab_that_has_not_heard_back_from_its_own_save_is_not_behind(client, proposal, file):
    form = form_of(client, proposal)
    press(client, proposal, "save", form, text=THEIRS, name="other", scope="user")
    press(client, proposal, "accept", form, text=MINE)
    assert file.read_text() == MINE


def test_a_form_of_another_home_is_not_saved_into_this_one(client, proposal):
    behind = form_of(client, proposal)
    press(client, proposal, "as/rule")
    press(client, proposal, "save", behind, text=MINE)
    assert text_of(proposal) == "1. Run `make check`.\n"
    assert "a skill again first" in take_up(client, proposal).text
    press(client, proposal, "as/skill")
    take_up(client, proposal)
    assert text_of(proposal) == MINE


def test_a_form_without_a_version_saves_and_accepts(client, proposal, project_dir, tmp_path):
    form = as_released(form_of(client, proposal))
    press(client, proposal, "save", form, text=THEIRS)
    press(client, proposal, "save", form, text=MINE, folder=str(tmp_path))
    press(client, proposal, "accept", form, text=MINE, folder=str(tmp_path))
    assert (tmp_path / ".claude/skills/run-checks/SKILL.md").read_text() == MINE
    assert posted_choices(proposal, {"text": ["a\r\nb"]}).text == "a\nb"


def test_a_button_that_is_posted_alone_leaves_the_choices(client, proposal):
    press(client, proposal, "save", personal="on")
    client.post("/proposals/run-checks/defer/")
    assert (state_of(proposal), form_of(client, proposal)["personal"]) == ("deferred", ["on"])


def test_discarding_has_a_way_back_at_once_and_later(client, proposal):
    press(client, proposal, "save", text=MINE, name="mine", scope="user")
    mine = text_of(proposal)
    (toast,) = press(client, proposal, "reset").context["messages"]
    assert text_of(proposal) == skill_text()
    for _ in range(2):
        client.post(toast.extra_tags)
    assert (text_of(proposal), proposal.name, proposal.scope, proposal.set_aside) == (mine, "mine", "user", [])
    press(client, proposal, "reset")
    take_up(client, proposal)
    assert text_of(proposal) == mine


@pytest.mark.parametrize("fields", [{}, {"home": "rule"}, {"kind": "agent", "home": "agent"}])
def test_an_emptied_editor_stays_empty_and_writes_nothing(client, project_dir, fields):
    proposal = propose(project_dir, **fields)
    assert "make check" not in press(client, proposal, "save", text="").text
    press(client, proposal, "accept")
    assert not Change.objects.exists()


@pytest.mark.parametrize("shape", [dict, as_released])
def test_a_name_that_was_just_typed_is_accepted_at_once(client, proposal, project_dir, shape):
    press(client, proposal, "accept", shape(form_of(client, proposal)), name="fresh")
    assert (project_dir / ".claude/skills/fresh/SKILL.md").read_text() == skill_text("fresh")


def test_a_rule_that_was_just_typed_is_accepted_at_once_unless_its_file_has_changed(client, project_dir):
    (file := project_dir / "CLAUDE.md").write_text("- Be brief.\n")
    rule = propose(project_dir, home="rule", draft="- Use uv.\n")
    form = form_of(client, rule)
    file.unlink()
    assert "nothing was written" in press(client, rule, "accept", form, text="- Use pip.\n").text
    file.write_text("- Be brief.\n")
    press(client, rule, "accept", text="- Use pdm.\n")
    assert file.read_text() == "- Be brief.\n- Use pdm.\n"


def test_a_warning_that_only_moved_down_a_line_is_not_new(client, project_dir):
    rule = propose(project_dir, home="rule", draft="- Run `sudo make install`.\n")
    press(client, rule, "accept", text=f"- Build first.\n{rule.draft}")
    assert state_of(rule) == "accepted"


def test_text_that_a_control_rewrote_is_shown_before_it_is_written(client, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    page = press(client, candidate := the_candidate(), "accept", scope="user").text
    assert "not what was shown" in page and "loses what only this project has: ./tools/fixtures.sh --invoices" in page
    assert state_of(candidate) == "pending"


def test_a_bad_value_is_named_and_the_rest_is_kept(client, proposal):
    assert "Scope: Select a valid choice" in press(client, proposal, "accept", scope="galaxy", text=MINE).text
    assert (text_of(proposal), proposal.scope, proposal.state) == (MINE, "project", "pending")


@pytest.mark.parametrize("field", ["version", "tab", "home", "choices_shown"])
def test_a_page_that_cannot_be_read_changes_nothing(client, proposal, field):
    assert "cannot be read" in press(client, proposal, "accept", **{field: "{?"}).text
    assert Proposal.objects.untouched().exists()


def test_a_renamed_agent_is_headed_by_its_new_name(client, project_dir):
    agent = propose(project_dir, kind="agent", home="agent", draft=AGENT)
    assert ">checker</h1>" in press(client, agent, "save", text=AGENT.replace("run-checks", "checker")).text
    assert ">run-checks</h1>" in press(client, agent, "reset").text
