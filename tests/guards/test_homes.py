"""Choosing another home for a lesson, in a terminal and on its page."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from detection.models import Proposal
from detection.safety import skill_problems
from skilldash.updating import update
from tests.review.proposals import form_of, press, propose

pytestmark = pytest.mark.slow


def suggest(*arguments):
    call_command("suggest", *arguments, stdout=(printed := io.StringIO()), stderr=io.StringIO())
    return printed.getvalue()


@pytest.fixture
def mined(shop):
    for words in ("use pnpm, not npm", "no, use pnpm instead of npm", "use pnpm, never npm"):
        shop.session().refused("npm install zod", words).bash("pnpm add zod").save()
    update()
    return Proposal.objects.get(home="rule")


@pytest.fixture
def by_claude(shop):
    draft = "- Never run `git push --force`; use `git push --force-with-lease`.\n- Keep commits small.\n"
    return propose(shop.folder, "safe-push", home="rule", author="claude", draft=draft)


def test_a_mined_lesson_is_accepted_as_a_guard(shop, mined):
    suggest("--accept", mined.id, "--as", "guard")
    assert shop.answer("npm install")["permissionDecision"] == "deny"
    assert not (shop.folder / "CLAUDE.md").exists()
    update()
    assert [(each["home"], each["state"]) for each in json.loads(suggest("--all", "--json"))] == [("guard", "accepted")]


@pytest.mark.parametrize(
    ("wrong", "words", "right"),
    [
        ("npm install", "no, always use pnpm in this project", "pnpm install"),
        ("git push --force", "never run git push --force", "git push"),
        ("git reset --hard", "don't use git reset --hard, use git stash", "git stash"),
    ],
)
def test_a_correction_about_a_command_can_be_a_guard_in_other_words_too(shop, wrong, words, right):
    for _ in range(3):
        shop.session().refused(wrong, words).bash(right).save()
    update()
    suggest("--accept", Proposal.objects.get(home="rule").id, "--as", "guard")
    assert (shop.answer(wrong)["permissionDecision"], shop.answer(right)) == ("deny", None)


def test_a_failure_with_its_fix_can_be_a_guard(shop):
    for _ in range(4):
        session = shop.session().bash(
            "pytest tests/test_cart.py", "ModuleNotFoundError: No module named 'x'", error=True
        )
        session.bash("uv run pytest tests/test_cart.py").save()
    shop.session().bash("pytest tests/test_cart.py").save()
    shop.session().bash("pytest tests/test_cart.py").save()
    update()
    suggest("--accept", Proposal.objects.get(home="rule").id, "--as", "guard")
    assert "uv run pytest" in shop.answer("pytest -x")["additionalContext"]
    assert shop.answer("uv run pytest -x") is None


def test_a_name_that_keeps_being_guessed_wrong_can_be_a_guard(shop):
    for name in ("@shop/site", "shop-web", "@shop/site", "shop-web"):
        session = shop.session().bash(f"pnpm --filter {name} build", "No projects matched the filters", error=True)
        session.bash("pnpm --filter @shop/web build").save()
    update()
    suggest("--accept", Proposal.objects.get(home="rule").id, "--as", "guard")
    assert sorted(shop.guard("no-pnpm-filter-shop-site")["commands"]) == [
        "pnpm --filter @shop/site",
        "pnpm --filter shop-web",
    ]


def test_a_rule_of_claudes_is_accepted_as_a_guard_in_the_mode_asked_for(shop, by_claude):
    suggest("--accept", "safe-push", "--as", "guard", "--mode", "remind")
    assert "--force-with-lease" in shop.answer("git push origin main --force")["additionalContext"]
    assert shop.answer("git push --force-with-lease") is None


@pytest.mark.parametrize("lesson", ["mined", "by_claude"])
def test_a_rule_is_accepted_as_a_skill(shop, request, lesson):
    proposal = request.getfixturevalue(lesson)
    suggest("--accept", proposal.id, "--as", "skill")
    [path] = shop.folder.glob(".claude/skills/*/SKILL.md")
    assert not skill_problems(path.read_text(), path.parent.name)
    assert proposal.draft.splitlines()[0] in path.read_text()


def test_a_skill_is_accepted_as_a_rule(shop):
    suggest("--accept", propose(shop.folder).id, "--as", "rule")
    assert (shop.folder / "CLAUDE.md").read_text() == "1. Run `make check`.\n"


@pytest.mark.parametrize("draft", ["- Keep commits small.\n", "- Never use `as any`.\n", "- Run `make lint` first.\n"])
def test_a_lesson_that_bans_no_command_is_refused_and_stays_as_it_was(shop, client, draft):
    proposal = propose(shop.folder, home="rule", draft=draft)
    with pytest.raises(CommandError, match="bans no command"):
        suggest("--accept", proposal.id, "--as", "guard")
    assert "bans no command" in press(client, proposal, "as/guard").text
    assert (Proposal.objects.get().home, list(shop.folder.iterdir())) == ("rule", [])


def test_showing_it_as_a_guard_or_failing_to_write_it_changes_nothing(shop, mined):
    shown = suggest("--show", mined.id, "--as", "guard")
    assert "Failed, or did not run (3)" in shown
    assert "PreToolUse" in shown
    with pytest.raises(CommandError, match="no folder"):
        suggest("--accept", mined.id, "--as", "guard", "--to", str(shop.folder / "absent"))
    assert list(Proposal.objects.filter(id=mined.id).values_list("home", "pinned")) == [("rule", False)]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["--accept", "safe-push", "--as", "agent"], "one of skill, rule, guard"),
        (["--dismiss", "safe-push", "--as", "guard"], "--as goes with"),
        (["--accept", "safe-push", "--mode", "stop"], "--mode is for a guard"),
        (["--accept", "no-npm", "--as", "rule"], "written already"),
    ],
)
def test_a_wrong_choice_gets_a_clear_error(shop, by_claude, arguments, error):
    shop.propose()
    with pytest.raises(CommandError, match=error):
        suggest(*arguments)


def test_the_page_moves_a_lesson_and_a_refresh_leaves_it_there(shop, client, mined):
    assert "This rule bans <code>npm</code>." in client.get(f"/proposals/{mined.id}/").text
    assert "Backtest" in press(client, mined, "as/guard").text
    shop.session().refused("npm ci", "use pnpm, not npm").bash("pnpm install").save()
    update()
    assert mined.name in client.get("/?kind=guard").text
    press(client, mined, "accept")
    assert shop.guard()["commands"] == ["npm"]


@pytest.mark.parametrize("lesson", ["mined", "by_claude"])
def test_what_the_user_typed_survives_every_move(client, request, lesson):
    proposal, text = request.getfixturevalue(lesson), "- Never run `yarn`.\r\n"
    form = form_of(client, proposal)
    for _ in range(2):  # A double click.
        press(client, proposal, "as/skill", form, text=text)
    assert form_of(client, proposal)["text"][0].endswith(f"---\r\n\r\n{text}")
    press(client, proposal, "as/guard")
    assert form_of(client, proposal)["commands"] == ["yarn\r\n"]
    press(client, proposal, "as/rule")
    assert form_of(client, proposal)["text"] == [text]


def test_an_edited_description_is_not_thrown_away(shop, client):
    proposal = propose(shop.folder)
    assert "would be lost" in press(client, proposal, "as/rule", text=proposal.draft.replace("Runs", "Does")).text
    assert "Does the checks" in Proposal.objects.get(home="skill").text


def test_a_rule_that_is_guarded_already_gets_no_second_guard(shop, mined):
    suggest("--accept", mined.id, "--as", "guard")
    shop.write()
    assert shop.proposals() == []
