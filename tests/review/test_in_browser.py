import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import expect

from skilldash.writer.journal import writer_lock
from skilldash.writer.writing import write
from tests.browser import assert_accessible
from tests.candidates.habits import regenerate_fixtures, the_candidate
from tests.review.proposals import propose, skill_text, state_of
from tests.writer.plans import edit


def test_it_goes_from_transcripts_to_a_valid_skill_and_back(page, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    proposal = the_candidate()
    folder = project_dir / ".claude/skills" / proposal.name
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("link", name=proposal.name).click()
    assert_accessible(page)
    shown = page.get_by_label("Text to write").input_value()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("main")).to_contain_text(f"Wrote {folder / 'SKILL.md'}")
    expect(page.get_by_role("main")).to_contain_text("The skills folder is new, so restart")
    assert (folder / "SKILL.md").read_text() == shown
    subprocess.run([Path(sys.executable).with_name("agentskills"), "validate", folder], check=True)
    assert_accessible(page)

    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    assert state_of(proposal) == "pending"
    assert not list(project_dir.iterdir())


def test_it_reviews_with_the_keyboard(page, project_dir):
    one, two, three = (
        propose(project_dir, name, usefulness=-rank) for rank, name in enumerate(["one", "two", "three"])
    )
    page.goto("/")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.type("jjkx")
    expect(page.get_by_role("status")).to_contain_text("Dismissed one.")
    expect(page.get_by_role("link", name="two")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("two")
    page.wait_for_load_state()
    page.keyboard.press("d")
    expect(page.get_by_role("heading", level=1)).to_have_text("three")
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_contain_text("Accepted three.")
    assert [state_of(each) for each in (one, two, three)] == ["dismissed", "deferred", "accepted"]
    with page.expect_event("load"):  # Back reloads, so that it never shows a decision as still open.
        page.go_back()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()


def test_it_dismisses_in_bulk_and_undoes_that(page, project_dir):
    proposals = [propose(project_dir, name) for name in ("one", "two")]
    page.goto("/")
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Dismiss selected").click()
    expect(page.get_by_role("navigation", name="Main")).not_to_contain_text("2")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("navigation", name="Main")).to_contain_text("2")
    assert [state_of(each) for each in proposals] == ["pending", "pending"]


def test_it_previews_and_keeps_an_edit_while_the_data_changes(page, project_dir, tmp_path):
    propose(project_dir)
    page.goto("/proposals/run-checks/")
    editor = page.get_by_label("Text to write")
    editor.fill(skill_text() + "2. Mine: a, d and x.\n")
    expect(page.get_by_role("button", name="Discard my changes")).to_be_visible()
    propose(project_dir, "newcomer")
    expect(page.get_by_role("navigation", name="Main")).to_contain_text("2")
    expect(editor).to_be_focused()
    page.reload()
    expect(editor).to_have_value(skill_text() + "2. Mine: a, d and x.\n")


def test_it_shows_new_proposals_without_a_reload_but_keeps_a_selection(page, project_dir):
    propose(project_dir)
    expect(page.get_by_role("link", name="run-checks")).to_be_visible()
    page.get_by_label("Select run-checks").check()
    propose(project_dir, "newcomer")
    expect(page.get_by_role("navigation", name="Main")).to_contain_text("2")
    expect(page.get_by_role("link", name="newcomer")).to_have_count(0)
    page.get_by_label("Select run-checks").uncheck()
    expect(page.get_by_role("link", name="newcomer")).to_be_visible()


def test_it_says_when_a_request_fails_and_keeps_the_text(page, project_dir):
    proposal = propose(project_dir)
    page.goto("/proposals/run-checks/")
    page.context.set_offline(True)
    page.get_by_label("Text to write").fill("Mine.")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("status")).to_contain_text("skilldash is not answering")
    page.context.set_offline(False)
    proposal.delete()
    page.get_by_role("button", name="Defer").click()
    expect(page.get_by_role("status")).to_contain_text("has since gone")
    expect(page.get_by_label("Text to write")).to_have_value("Mine.")


def test_it_downloads_a_skill_whose_project_is_gone(page, project_dir):
    propose(project_dir / "gone")
    page.goto("/proposals/run-checks/")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == skill_text()


def test_it_works_without_javascript(open_page, project_dir):
    proposal, page = propose(project_dir), open_page(java_script_enabled=False)
    page.get_by_label("Select run-checks").check()
    page.get_by_role("button", name="Defer selected").click()
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_label("Text to write").fill(skill_text() + "2. Mine.\n")
    page.get_by_label("Reason for dismissing").press("Enter")
    expect(page.get_by_role("button", name="Discard my changes")).to_be_visible()
    assert state_of(proposal) == "pending"
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert (project_dir / ".claude/skills/run-checks/SKILL.md").read_text().endswith("2. Mine.\n")


def test_it_switches_a_diff_to_side_by_side_and_remembers(page, project_dir):
    (file := project_dir / "CLAUDE.md").write_text("Run npm test.\n")
    write(edit(file, b"Run bun test.\n"), 1)
    page.goto("/history/")
    assert page.locator("del").bounding_box()["y"] < page.locator("ins").bounding_box()["y"]
    page.get_by_text("Side by side").click()
    page.reload()
    assert page.locator("del").bounding_box()["y"] == page.locator("ins").bounding_box()["y"]
    assert_accessible(page)


def test_it_finishes_an_accept_that_a_late_save_would_interrupt(page, project_dir):
    propose(project_dir)
    page.clock.install()
    page.goto("/proposals/run-checks/")
    page.clock.pause_at(datetime.now() + timedelta(hours=1))
    page.get_by_label("Text to write").fill(skill_text() + "2. Mine.\n")
    with writer_lock():
        with page.expect_request("**/accept/"):
            page.get_by_role("button", name="Accept").click()
        page.clock.run_for(1000)
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert (project_dir / ".claude/skills/run-checks/SKILL.md").read_text().endswith("2. Mine.\n")


def test_the_undo_key_takes_back_the_decision_before_it_restores_a_row(page, project_dir):
    rows = [propose(project_dir, name, state="deferred", deferred_until=4 * 10**12) for name in "ab"]
    page.goto("/?state=deferred")
    page.keyboard.type("jx")
    expect(page.get_by_role("status")).to_contain_text("Dismissed a")
    expect(page.locator("[data-row] [data-open]")).to_be_focused()
    page.keyboard.press("u")

    expect(page.get_by_role("status")).to_contain_text("Returned a to Deferred")
    assert [*map(state_of, rows)] == ["deferred", "deferred"]
