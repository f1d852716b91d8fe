import shutil
import subprocess

import pytest

from detection.models import Proposal
from detection.safety.markdown import read_frontmatter
from skilldash.models import Change
from skilldash.updating import update
from tests.candidates.habits import ASKS, COMMANDS, regenerate_fixtures, the_candidate
from tests.review.proposals import form_of, press, propose, skill_text, state_of

pytestmark = pytest.mark.slow


@pytest.fixture
def sessions(db, config_dir, project_dir):
    return regenerate_fixtures(config_dir, project_dir, range(4), (*COMMANDS, "git push origin fixtures"))


@pytest.fixture
def candidate(sessions):
    return the_candidate()


def accept(client, proposal, **fields):
    press(client, proposal, "save", **fields)
    return press(client, proposal, "accept")


def text_of(proposal):
    return Proposal.objects.get(id=proposal.id).text


def seen_by_git(folder):
    return subprocess.run(["git", "status", "--porcelain"], cwd=folder, capture_output=True, check=True).stdout


def test_it_shows_what_a_decision_needs(client, candidate, sessions):
    page = " ".join(client.get(f"/proposals/{candidate.id}/").text.split())
    assert f'href="/sessions/{sessions[0].id}/#turn-{sessions[0].request_uuid}"' in page
    for expected in ("Mar 2026", "4 of 4", "Backtest", "No installed skill", "of the skill listing", ">pushes<"):
        assert expected in page


def test_it_writes_a_skill_that_the_reference_validator_takes(client, candidate, project_dir):
    from skills_ref import validate

    press(client, candidate, "accept")
    folder = project_dir / ".claude" / "skills" / candidate.name
    assert (folder / "SKILL.md").read_text() == candidate.draft
    assert validate(folder) == []


def test_it_writes_under_the_chosen_name_and_scope(client, candidate, config_dir):
    accept(client, candidate, name="fresh-invoices", scope="user")
    text = (config_dir / "skills" / "fresh-invoices" / "SKILL.md").read_text()
    assert read_frontmatter(text)["name"] == Proposal.objects.get(id=candidate.id).name == "fresh-invoices"
    assert not [ask for ask in ASKS if ask in text]


def test_a_name_typed_into_the_text_is_taken_too(client, candidate):
    press(client, candidate, "save", text=candidate.draft.replace(f"name: {candidate.name}", "name: typed"))
    assert form_of(client, candidate)["name"] == ["typed"]


@pytest.mark.parametrize(
    ("name", "problem"), [("../up", "lower-case"), ("", "lower-case"), ("init", "its own /init"), ("ship", "installed")]
)
def test_it_refuses_a_name(client, candidate, config_dir, name, problem):
    (config_dir / "commands").mkdir()
    (config_dir / "commands" / "ship.md").write_text("Ship it.")
    assert problem in accept(client, candidate, name=name).text
    assert not Change.objects.exists()


def test_the_controls_keep_the_users_edits_and_can_be_taken_back(client, candidate):
    mine = candidate.draft + "\nAsk Ana first.\n"
    press(client, candidate, "save", text=mine)
    press(client, candidate, "save", unquoted="on", option="allowed-tools")
    text = text_of(candidate)
    assert text.endswith("Ask Ana first.\n")
    assert not [ask for ask in ASKS if ask in text]
    assert read_frontmatter(text)["allowed-tools"] == " ".join(f"Bash({each})" for each in COMMANDS)
    press(client, candidate, "save", unquoted=[], option=[])
    assert text_of(candidate) == mine


def test_edits_outlast_fresh_evidence_until_they_are_discarded(client, candidate, config_dir, project_dir):
    press(client, candidate, "save", name="mine", text=candidate.draft + "Mine.\n")
    edited = text_of(candidate)
    regenerate_fixtures(config_dir, project_dir, range(4, 7))
    later = the_candidate()
    assert (later.id, later.name, later.text, later.occurrences) == (candidate.id, "mine", edited, 7)
    press(client, candidate, "save", unquoted="on")
    assert not [ask for ask in ASKS if ask in text_of(candidate)]
    press(client, candidate, "reset")
    reset = the_candidate()
    assert (reset.name, reset.text) == (read_frontmatter(later.draft)["name"], later.draft)


def test_a_dangerous_command_that_the_user_types_is_warned_about_and_written(client, candidate):
    form, text = form_of(client, candidate), candidate.draft + "\nRun `sudo make install`.\n"
    assert "runs as root" in press(client, candidate, "accept", form, text=text).text
    assert state_of(candidate) == "pending"
    press(client, candidate, "accept")
    assert bytes(Change.objects.get().after) == text.encode()


def test_an_accepted_candidate_stays_away_until_it_is_undone(client, candidate):
    press(client, candidate, "accept")
    update()
    assert not Proposal.objects.filter(state="pending", draft__contains=COMMANDS[0]).exists()
    client.post(f"/history/{Change.objects.get().id}/undo/")
    assert the_candidate().id == candidate.id


def test_a_project_that_is_gone_gets_another_folder_or_a_download(client, candidate, project_dir, tmp_path):
    shutil.rmtree(project_dir)
    assert "is gone from this machine" in press(client, candidate, "accept").text
    assert press(client, candidate, "download").getvalue() == candidate.draft.encode()
    accept(client, candidate, folder=str(tmp_path))
    assert (tmp_path / ".claude" / "skills" / candidate.name / "SKILL.md").exists()


def test_a_long_skill_is_written_as_several_files(client, project_dir):
    long = propose(project_dir, draft=f"{skill_text()}\n## Steps\n\nGo.\n\n## Notes\n\n{'word ' * 2100}\n")
    press(client, long, "accept")
    assert (project_dir / ".claude/skills/run-checks/references/notes.md").exists()


@pytest.mark.parametrize("fields", [{}, {"home": "rule", "draft": "- Use pnpm.\n"}], ids=["skill", "rule"])
def test_just_for_me_keeps_it_out_of_git(client, project_dir, fields):
    subprocess.run(["git", "init", "-q"], cwd=project_dir, check=True)
    proposal = propose(project_dir, **fields)
    accept(client, proposal, personal="on")
    assert state_of(proposal) == "accepted"
    assert seen_by_git(project_dir) == b""


def test_a_rule_goes_into_the_imported_agents_file_and_undo_restores_it(client, project_dir):
    (project_dir / "CLAUDE.md").write_text("@AGENTS.md\n")
    (agents := project_dir / "AGENTS.md").write_bytes(b"- Caf\xe9 first.\r\n")
    press(client, propose(project_dir, home="rule", draft="- Use pnpm.\n"), "accept")
    assert agents.read_bytes() == b"- Caf\xe9 first.\r\n- Use pnpm.\r\n"
    client.post(f"/history/{Change.objects.get().id}/undo/")
    assert agents.read_bytes() == b"- Caf\xe9 first.\r\n"


def test_a_rule_is_not_written_over_a_file_that_changed_or_twice(client, project_dir):
    rule = propose(project_dir, home="rule", draft="- Use pnpm.\n")
    form = form_of(client, rule)
    (project_dir / "CLAUDE.md").write_text("- Be brief.\n")
    assert "nothing was written" in press(client, rule, "accept", form).text
    (project_dir / "CLAUDE.md").write_text("- Use pnpm.\n")
    assert "already holds these lines" in press(client, rule, "accept").text
    assert not Change.objects.exists()


def test_deferring_an_untouched_candidate_does_not_freeze_it(client, candidate):
    press(client, candidate, "defer")
    candidate.refresh_from_db()
    assert (candidate.state, candidate.edited, candidate.choices) == ("deferred", "", {})


def test_it_points_at_a_quotation_that_an_edit_keeps_in(client, candidate):
    press(client, candidate, "save", text=f"{candidate.draft}\nMine: {'; '.join(ASKS)}\n")
    assert "Your own words are still in line" in press(client, candidate, "save", unquoted="on").text


def test_a_candidate_for_all_projects_quotes_the_user_on_its_page_alone(client, config_dir):
    regenerate_fixtures(config_dir, "/code/shop", range(2), ["make invoices", "make snapshot-billing"])
    regenerate_fixtures(config_dir, "/code/blog", range(2, 4), ["make invoices", "make snapshot-billing"])
    candidate = the_candidate()
    page = client.get(f"/proposals/{candidate.id}/").text
    assert candidate.scope == "user"
    assert not [ask for ask in ASKS if ask in candidate.draft or ask not in page]
