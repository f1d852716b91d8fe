"""Joining two proposals, and adding one to an installed skill."""

import pytest
from django.core.management import call_command

from detection.candidates.merging import as_section, with_lesson, without_lesson
from detection.forgetting import FORGOTTEN
from detection.models import Proposal
from detection.safety import skill_problems
from ingest.errors import UserError
from ingest.installed.item import item_id
from ingest.models import Project
from skilldash.models import Change
from skilldash.review import suggesting
from skilldash.review.inbox import listed
from skilldash.updating import update
from tests.candidates.habits import COMMANDS, regenerate_fixtures, the_candidate
from tests.review.proposals import form_of, press, propose, skill_text, state_of
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow
TASKS = ("Add a picker", "Why is it slow?", "Translate the footer")
OWN = b"---\r\nname: release\r\ndescription: Releases.\r\n---\r\n\r\n1. Tag it."


@pytest.fixture
def rules(db, project_dir):
    drafts = {"uv": "- Use uv.\n- Be brief.\n", "ruff": "- Be brief.\n- Run ruff.\n"}
    return [propose(project_dir, name, home="rule", draft=draft) for name, draft in drafts.items()]


@pytest.fixture
def skill(project_dir):
    (path := project_dir / ".claude/skills/release/SKILL.md").parent.mkdir(parents=True)
    path.write_bytes(OWN)
    return path


def in_sight():
    return sorted(listed().values_list("id", flat=True))


def test_two_rules_are_written_as_one_and_come_back_as_one(client, rules, project_dir):
    form = form_of(client, rules[0])
    assert form["partner"] == ["ruff"]
    press(client, rules[0], "join", form, text="- Use uv, always.\n- Be brief.\n")
    press(client, rules[0], "accept")
    assert (project_dir / "CLAUDE.md").read_text() == "- Use uv, always.\n- Be brief.\n- Run ruff.\n"
    assert "Its lines are part of" in client.get("/proposals/ruff/").text
    client.post(f"/history/{Change.objects.get().id}/undo/")
    assert in_sight() == ["uv"]


@pytest.mark.parametrize("button", ["separate/ruff", "reset"])
def test_a_join_can_be_taken_back(client, rules, button):
    press(client, rules[0], "join")
    press(client, rules[0], button)
    assert [(each.text, each.choices) for each in listed().order_by("-id")] == [(each.draft, {}) for each in rules]


def test_a_joined_proposal_is_not_written_a_second_time(client, rules):
    press(client, rules[0], "join")
    with pytest.raises(UserError, match="is joined to uv"):
        suggesting.accept(rules[1], None, 1)


def test_a_skill_takes_in_another_as_a_section(client, project_dir):
    one = propose(project_dir)
    propose(project_dir, "lint", draft=skill_text("lint").replace("1. Run `make check`.", "# Lint\n\n1. Run `ruff`."))
    press(client, one, "join")
    press(client, one, "accept")
    text = (project_dir / ".claude/skills/run-checks/SKILL.md").read_text()
    assert text == skill_text() + "\n## Lint\n\n1. Run `ruff`.\n" and not skill_problems(text, "run-checks")


def test_only_an_open_lesson_of_the_same_project_can_be_joined(client, project_dir, tmp_path):
    one = propose(project_dir)
    propose(tmp_path / "blog", "elsewhere")
    propose(project_dir, "gone", state="dismissed")
    propose(project_dir, "mend", kind="refinement")
    assert "partner" not in form_of(client, one)
    for other in ("elsewhere", "gone", "mend", "run-checks", "absent"):
        assert "Choose another open skill or rule" in press(client, one, "join", partner=other).text


def test_a_join_outlasts_fresh_evidence(client, rules, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    Proposal.objects.update(pinned=True)
    press(client, rules[0], "join", partner=(mined := the_candidate()).id)
    regenerate_fixtures(config_dir, project_dir, range(4, 6))
    update()
    assert mined.id not in in_sight()
    assert [each.id for each in listed() if COMMANDS[1] in each.text] == ["uv"]


@pytest.mark.parametrize("discarded", [False, True])
def test_forgetting_reaches_the_lines_that_were_joined(client, transactional_db, config_dir, project_dir, discarded):
    sessions = regenerate_fixtures(config_dir, project_dir, range(4))
    rule = propose(project_dir, "uv", home="rule", draft="- Use uv.\n", state="deferred", pinned=True)
    press(client, rule, "join", partner=the_candidate().id)
    if discarded:
        press(client, rule, "reset")
    call_command("forget", "--session", sessions[0].id, "--yes")
    rule.refresh_from_db()
    assert (rule.summary, rule.text, rule.set_aside) == (FORGOTTEN, "", [])


def test_a_lesson_is_added_to_a_skill_and_undone(client, rules, skill, project_dir):
    page = press(client, rules[0], "add-to-skill").text
    assert "Addition to release" in page and skill.read_bytes() == OWN
    press(client, rules[0], "accept", text="- Use uv sync.\n")
    assert skill.read_bytes() == OWN + b"\r\n\r\n- Use uv sync.\r\n"
    assert not (project_dir / "CLAUDE.md").exists()
    client.post(f"/history/{Change.objects.get().id}/undo/")
    assert (skill.read_bytes(), state_of(rules[0])) == (OWN, "pending")


def test_a_skill_is_added_without_its_frontmatter_and_can_be_kept_apart_after_all(client, skill, project_dir):
    press(client, proposal := propose(project_dir), "add-to-skill")
    assert form_of(client, proposal)["text"] == ["1. Run `make check`.\r\n"]
    assert "Keep it apart first" in press(client, proposal, "as/rule").text
    press(client, proposal, "reset")
    press(client, proposal, "accept")
    assert (project_dir / ".claude/skills/run-checks/SKILL.md").read_text() == skill_text()


def test_nothing_is_added_to_a_skill_that_has_changed_or_gone(client, rules, skill):
    press(client, rules[0], "add-to-skill")
    form = form_of(client, rules[0])
    skill.write_bytes(OWN + b" Now.")
    assert "nothing was written" in press(client, rules[0], "accept", form).text
    skill.unlink()
    assert "is gone" in press(client, rules[0], "accept").text
    assert "Choose one of the installed" in press(client, rules[1], "add-to-skill", skill=item_id(skill)).text
    assert not Change.objects.exists()


def test_a_section_keeps_the_comments_in_its_code():
    assert as_section("---\nname: a\n---\n\n# A\n\n```\n# note\n```\n") == "## A\n\n```\n# note\n```\n"


def test_separating_leaves_the_lines_that_the_user_wrote_or_reworded():
    own, lesson = "# A\n\n```\nmake a\n```\n", "## B\n\n```\nmake b\n```\n\nThen rest.\n"
    assert without_lesson(with_lesson(own, lesson), lesson, own) == own
    edited = with_lesson(own, lesson).replace("Then rest.", "Then report.")
    assert without_lesson(edited, lesson, own) == f"{own}Then report.\n"


def test_separating_leaves_a_line_that_the_user_had_typed_before(client, project_dir, rules):
    own = propose(project_dir, "own", home="rule", draft="- Use uv.\n")
    press(client, own, "save", text="- Use uv.\n- Be brief.\n")
    press(client, own, "join", partner="ruff")
    press(client, own, "separate/ruff")

    own.refresh_from_db()
    assert own.text == "- Use uv.\n- Be brief.\n"


def test_a_guard_does_not_swallow_what_was_joined(client, project_dir, rules):
    ban = propose(project_dir, "ban", home="rule", draft="- Never run `npm`; use `pnpm` instead.\n")
    press(client, ban, "join", partner="ruff")

    assert "Separate them first" in press(client, ban, "as/guard").text
    assert Proposal.objects.get(id="ban").home == "rule"


def test_separating_projects_separates_their_lessons(client, transactional_db, config_dir, project_dir):
    (billing := project_dir.with_name("billing")).mkdir()
    for start, folder, good, bad in ((0, project_dir, "pnpm", "npm"), (3, billing, "uv", "pip")):
        wordings = (f"use {good}, not {bad}", f"no, use {good} instead of {bad}", f"use {good}, never {bad}")
        for day, words in enumerate(wordings, start):
            session = Transcript(config_dir, folder, day=day).user(f"{TASKS[day % 3]} {day}")
            session.refused(f"{bad} install zod", words).bash(f"{good} add zod").save()
    update()
    shop, other = (Project.objects.get(path=str(each)) for each in (project_dir, billing))
    client.post(f"/settings/projects/{other.id}/merge/", {"into": shop.id})
    pnpm, uv = (listed().get(draft__contains=word) for word in ("pnpm", "uv"))
    press(client, pnpm, "join", partner=uv.id)

    client.post(f"/settings/projects/{other.id}/separate/")

    assert {each.project: "uv" in each.text for each in listed()} == {shop: False, other: True}


def accept_together(client, rules):
    query = "&".join(f"id={each.id}" for each in rules)
    shown = client.get(f"/inbox/rules/?{query}").context["batch"].fingerprint
    (done,) = client.post(f"/inbox/rules/accept/?{query}", {"shown": shown}, follow=True).context["messages"]
    return done.extra_tags


@pytest.mark.parametrize("reworded", ["Use uv", "Run ruff"])
def test_rules_accepted_together_are_undone_all_or_not_at_all(client, rules, project_dir, reworded):
    undo_address, file = accept_together(client, rules), project_dir / "CLAUDE.md"
    file.write_text(edited := file.read_text().replace(reworded, f"{reworded} here"))

    assert "one by one" in client.post(undo_address, follow=True).text
    assert (file.read_text(), *map(state_of, rules)) == (edited, "accepted", "accepted")
