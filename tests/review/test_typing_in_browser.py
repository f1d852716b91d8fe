"""Nothing typed on a proposal's page is lost, and the page shows one version at a time."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.candidates.habits import regenerate_fixtures, the_candidate
from tests.review.proposals import propose, skill_text, state_of

MINE = skill_text() + "2. Mine.\n"


@pytest.fixture
def candidate(page, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    return the_candidate()


def editor(page):
    return page.get_by_label("Text to write")


def button(page, name):
    return page.get_by_role("button", name=name)


def open_editor(page, proposal):
    page.goto(f"/proposals/{proposal.id}/")
    if not editor(page).is_visible():
        page.get_by_text("Edit the file").click()


def stop_the_clock(page):
    page.clock.install()
    page.clock.pause_at(datetime.now() + timedelta(hours=1))


def test_text_outlasts_a_link_that_is_clicked_at_once(page, candidate):
    stop_the_clock(page)
    open_editor(page, candidate)
    editor(page).fill(mine := candidate.draft + "Mine.\n")
    page.locator("#review a[href^='/sessions/']").first.click()
    expect(page).to_have_url(re.compile("/sessions/"))
    with page.expect_response("**/save/"):
        page.clock.resume()
    candidate.refresh_from_db()
    assert candidate.text == mine


@pytest.mark.parametrize("reloaded", [False, True])
def test_text_that_is_typed_while_the_server_is_away_is_saved_when_it_is_back(page, project_dir, reloaded):
    open_editor(page, proposal := propose(project_dir))
    page.context.route("**/save/", lambda route: route.abort())
    editor(page).fill(MINE)
    expect(page.get_by_role("alert")).to_contain_text("This tab keeps them")
    if reloaded:
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
    page.context.unroute("**/save/")
    expect(button(page, "Discard my changes")).to_be_visible()
    expect(editor(page)).to_have_value(MINE)
    expect(page.get_by_role("alert")).to_have_count(0)
    proposal.refresh_from_db()
    assert proposal.text == MINE


def test_two_tabs_lose_nothing_and_report_only_what_happened(page, project_dir):
    proposal, other = propose(project_dir), page.context.new_page()
    for each in (page, other):
        open_editor(each, proposal)
    editor(page).fill(MINE)
    expect(button(page, "Discard my changes")).to_be_visible()
    button(other, "Accept").click()
    expect(other.get_by_role("status")).to_contain_text("changed in another tab")
    expect(editor(other)).to_have_value(MINE)
    button(other, "Accept").click()
    expect(other.get_by_role("heading", name="Accepted")).to_be_visible()

    editor(page).fill(MINE + "3. Too late.\n")
    expect(page.get_by_role("alert")).to_contain_text("neither saved nor written")
    button(page, "Accept").click()
    expect(page.get_by_role("status")).to_contain_text("neither saved nor written")
    page.get_by_text("Typed on a page that was out of date").click()
    expect(page.get_by_role("region", name="Set aside")).to_contain_text("Too late.")
    assert (project_dir / ".claude/skills/run-checks/SKILL.md").read_text() == MINE


def test_discarding_can_be_undone(page, project_dir):
    open_editor(page, propose(project_dir))
    editor(page).fill(MINE)
    button(page, "Discard my changes").click()
    expect(editor(page)).to_have_value(skill_text())
    assert_accessible(page)
    button(page, "Undo").click()
    expect(editor(page)).to_have_value(MINE)


def test_the_editor_the_preview_and_the_heading_follow_the_controls(page, candidate):
    stop_the_clock(page)
    open_editor(page, candidate)
    page.get_by_label("Scope", exact=False).last.select_option("user")
    page.get_by_label("Name", exact=True).fill("fresh")
    editor(page).focus()
    page.keyboard.press("Control+End")
    page.clock.resume()
    expect(page.get_by_role("heading", level=1)).to_have_text("fresh")
    expect(page).to_have_title("fresh · skilldash")
    expect(page.locator("#proposal-facts")).to_contain_text("All projects")
    candidate.refresh_from_db()
    assert editor(page).input_value() == candidate.text and "scope: user" in candidate.text
    page.keyboard.type("Last.")
    assert editor(page).input_value() == candidate.text + "Last."

    editor(page).fill("")
    expect(page.locator("#verdict")).to_contain_text("The text is empty")
    expect(page.locator("#preview .prose")).to_be_empty()
    expect(editor(page)).to_have_value("")


def test_a_name_is_accepted_while_its_save_is_under_way(page, project_dir):
    open_editor(page, proposal := propose(project_dir))
    held = []
    page.route("**/save/", lambda route: held.append(route))
    with page.expect_request("**/save/"):
        page.get_by_label("Name", exact=True).fill("fre")
    page.get_by_label("Name", exact=True).fill("fresh")
    button(page, "Accept").click()
    held[0].continue_()
    expect(page.get_by_role("status")).to_contain_text("Accepted fresh.")
    assert (project_dir / ".claude/skills/fresh/SKILL.md").read_text() == skill_text("fresh")
    assert (state_of(proposal), proposal.set_aside) == ("accepted", [])


def test_the_buttons_never_cover_the_draft(open_page, project_dir):
    steps = "".join(f"{number}. Run `git push origin part{number}`.\n" for number in range(2, 40))
    propose(project_dir, draft=skill_text() + steps)
    page = open_page(viewport={"width": 1280, "height": 640})
    page.goto("/proposals/run-checks/")
    draft, buttons = (page.locator(each).bounding_box() for each in ("#preview", ".decision"))
    assert buttons["y"] >= draft["y"] + draft["height"] > 640


def test_a_person_joins_two_rules_and_adds_them_to_a_skill(page, project_dir):
    (skill := project_dir / ".claude/skills/release/SKILL.md").parent.mkdir(parents=True)
    skill.write_text(skill_text("release"))
    for name in ("uv", "ruff"):
        propose(project_dir, name, home="rule", draft=f"- Use {name}.\n")
    page.goto("/proposals/uv/")
    button(page, "Join it to this one").click()
    expect(editor(page)).to_have_value("- Use uv.\n- Use ruff.\n")
    assert_accessible(page)
    button(page, "Add this one to it").click()
    expect(page.get_by_role("heading", name="The lines to add to release")).to_be_visible()
    assert_accessible(page)
    button(page, "Accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert skill.read_text() == skill_text("release") + "\n- Use uv.\n- Use ruff.\n"
