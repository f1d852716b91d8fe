"""Choosing the agents, on a proposal's page and in a terminal."""

import json

import pytest
from django.core.management import CommandError

from detection.guards.drafts import lesson_guard
from detection.models import Proposal
from detection.safety.telling_names import is_vague, telling_name, vague_name
from ingest.errors import UserError
from skilldash.doctor.instructions import check_instructions
from skilldash.histories import switch
from skilldash.updating import update
from tests.candidates.habits import regenerate_fixtures, the_candidate
from tests.review.proposals import form_of, press, propose, state_of
from tests.review.test_commands import run
from tests.sharing.agents import ALL, CLAUDE, CODEX, GEMINI, NAME, accepted, holding, plan_of, rule, skill, tree, use
from tests.sharing.layouts import AGENTS, GEMINI_MD

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def test_someone_with_only_claude_code_is_not_asked(client, project_dir):
    use(project_dir, CLAUDE)
    for proposal in (skill(project_dir), rule(project_dir)):
        page = client.get(f"/proposals/{proposal.id}/").text
        assert "Write it for" not in page and "Codex" not in page


def test_an_agent_that_is_only_installed_is_offered_but_not_ticked(client, project_dir, scratch_home):
    use(project_dir, CLAUDE)
    (scratch_home / ".codex").mkdir()
    proposal = skill(project_dir)
    assert form_of(client, proposal)["client"] == [CLAUDE]
    switch(CODEX, is_read=False)
    assert "client" not in form_of(client, proposal)


def test_a_lesson_about_one_agents_sandbox_is_written_for_that_agent(client, project_dir):
    use(project_dir, GEMINI)
    sessions, text = [each.id for each in use(project_dir, CODEX, CODEX)], "- The sandbox has no network.\n"
    proposal = propose(project_dir, "offline", home="rule", draft=text, session_ids=sessions)
    assert "about Codex's own tools or sandbox" in client.get("/proposals/offline/").text
    press(client, proposal, "accept")
    assert holding(project_dir, text) == {AGENTS}


def test_such_a_lesson_names_its_agent_in_a_file_that_others_read(client, project_dir):
    use(project_dir, CLAUDE, GEMINI)
    sessions, text = [each.id for each in use(project_dir, CODEX, CODEX)], "- The sandbox has no network.\n"
    accepted(propose(project_dir, "offline", home="rule", draft=text, session_ids=sessions))
    assert tree(project_dir) == {AGENTS: "- In Codex only: The sandbox has no network.\n"}
    again = propose(project_dir, "again", home="rule", draft=text, session_ids=sessions)
    assert "already holds these lines" in plan_of(again).obstacle


def test_doctor_finds_an_agents_md_that_a_rules_override_file_hides(client, project_dir):
    def hidden():
        return [each.message for each in check_instructions() if "Codex does not read" in each.message]

    use(project_dir, *ALL)
    (project_dir / "CLAUDE.md").write_text("- Old.\n")
    accepted(rule(project_dir))
    confirmation = client.get("/proposals/a-rule/").text.partition("<p>Wrote ")[2].partition("</p>")[0]
    assert all(name in confirmation for name in ("CLAUDE.md", "AGENTS.override.md", GEMINI_MD))
    assert hidden() == []
    (project_dir / AGENTS).write_text("- The team's.\n")
    assert len(hidden()) == 1


def test_untouched_boxes_follow_the_sessions_and_a_choice_stays(client, project_dir):
    use(project_dir, CLAUDE, CODEX)
    press(client, proposal := rule(project_dir), "save", text="- Reworded.")
    use(project_dir, GEMINI)
    assert form_of(client, proposal)["client"] == [CLAUDE, CODEX, GEMINI]
    _tick(client, proposal, GEMINI)
    press(client, proposal, "save", text="- Again.")
    assert form_of(client, proposal)["client"] == [GEMINI]


def _tick(client, proposal, *agents, button="save"):
    return press(client, proposal, button, {**form_of(client, proposal), "client": agents})


def test_the_page_shows_each_file_and_writes_those(client, project_dir):
    use(project_dir, CODEX, GEMINI)
    page = client.get(f"/proposals/{(proposal := rule(project_dir)).id}/")
    assert [each.path.name for each in page.context["diffs"]] == [AGENTS, GEMINI_MD]
    assert "For Gemini CLI" in page.text
    assert "It is written for Codex and Gemini CLI." in press(client, proposal, "accept").text
    assert holding(project_dir) == {AGENTS, GEMINI_MD}


@pytest.mark.parametrize("agents", [[], ["cursor"]])
@pytest.mark.parametrize("make", [skill, rule])
def test_nothing_is_written_for_nobody(client, project_dir, make, agents):
    use(project_dir, *ALL)
    page = _tick(client, proposal := make(project_dir), *agents, button="accept")
    assert "Choose at least one agent" in page.text
    assert (tree(project_dir), state_of(proposal)) == ({}, "pending")


def test_an_agent_that_arrives_after_the_page_was_shown_gets_nothing_unseen(client, project_dir):
    use(project_dir, CLAUDE, CODEX)
    form = form_of(client, proposal := rule(project_dir))
    use(project_dir, GEMINI)
    press(client, proposal, "accept", form)
    assert GEMINI_MD not in tree(project_dir)


def test_an_accepted_lesson_keeps_its_agents_through_fresh_evidence(client, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    run("suggest", "--accept", (proposal := the_candidate()).id, "--for", "codex,gemini")
    regenerate_fixtures(config_dir, project_dir, range(4, 6))
    update()
    assert json.loads(run("suggest", "--show", proposal.id, "--json"))["clients"] == [CODEX, GEMINI]
    assert proposal.name in client.get("/library/").text


def test_the_command_shows_and_writes_for_the_agents_named(project_dir):
    use(project_dir, CLAUDE)
    skill(project_dir)
    shown = json.loads(run("suggest", "--show", NAME, "--for", "all", "--json"))
    assert shown["clients"] == list(ALL) and tree(project_dir) == {}
    assert [each["linkTo"] for each in shown["files"]] == [None, f"../../.agents/skills/{NAME}"]

    assert "Linked" in run("suggest", "--accept", NAME, "--for", "codex,claude-code", "--name", "lint-before-push")
    assert set(tree(project_dir)) == {".agents/skills/lint-before-push/SKILL.md", ".claude/skills/lint-before-push"}
    run("undo")
    assert tree(project_dir) == {}


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["--accept", NAME, "--for", "cursor"], "any of claude-code, codex, gemini, opencode"),
        (["--accept", NAME, "--for", ""], "--for takes"),
        (["--defer", NAME, "--for", CODEX], "goes with --accept or --show"),
        (["--accept", NAME, "--name", "../out"], "lower-case"),
        (["--accept", "a-rule", "--name", "other"], "is for a new skill"),
        (["--accept", "a-rule", "--as", "guard", "--for", CODEX], "is for a new skill or rule"),
    ],
)
def test_the_command_refuses_what_makes_no_sense(project_dir, arguments, why):
    skill(project_dir)
    rule(project_dir, "- Never run `npm install`.\n")
    with pytest.raises(CommandError, match=why):
        run("suggest", *arguments)
    assert tree(project_dir) == {} and not Proposal.objects.filter(home="guard").exists()


def test_a_guard_needs_claude_code(client, project_dir):
    use(project_dir, CODEX)
    proposal = rule(project_dir, "- Never run `npm install`.\n")
    assert "Make it a guard" not in client.get(f"/proposals/{proposal.id}/").text
    with pytest.raises(UserError, match="works only in Claude Code"):
        lesson_guard(proposal)
    use(project_dir, CLAUDE)
    press(client, proposal, "as/guard")
    proposal.refresh_from_db()
    assert "It changes nothing for Codex." in " ".join(plan_of(proposal).warnings)
    assert accepted(proposal) and all(name.startswith(".claude/") for name in tree(project_dir))


@pytest.mark.parametrize(("agent", "is_warned"), [(CODEX, True), (GEMINI, False)])
def test_it_warns_of_a_name_that_tells_codex_too_little(project_dir, agent, is_warned):
    use(project_dir, agent)
    assert any("only a skill's name" in each for each in plan_of(propose(project_dir)).warnings) == is_warned


@pytest.mark.parametrize(
    ("name", "description", "better"),
    [
        ("run-checks", "Runs lint and tests. Use before committing Python.", "run-checks-before-committing-python"),
        ("deploy", "Use when asked to ship a release.", "deploy-to-ship-release"),
        ("lint", "Use when code has been changed, or on request.", "lint-when-code-changed"),
        ("phase", "Commits. Use when a request mentions phase.", ""),
        ("helper", "", ""),
    ],
)
def test_it_offers_a_name_that_says_when(name, description, better):
    assert is_vague(name) and telling_name(name, description) == better


def test_a_name_that_is_the_request_says_enough():
    assert not vague_name("commit-changes", 'Commits. Use when asked to "commit the changes".', [CODEX])
