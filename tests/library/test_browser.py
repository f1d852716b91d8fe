"""The library's journeys, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.library.files import put_skill
from tests.library.shop import EMOJI, RELEASE, TAGS, Shop


@pytest.fixture
def shop(page, config_dir, project_dir):
    return Shop(config_dir, project_dir)


def test_it_goes_from_corrections_to_a_diff_a_cooldown_and_back(page, shop):
    shop.correct(*EMOJI[:2])
    page.goto("/library/")
    assert_accessible(page)
    page.get_by_role("link", name="release").click()
    expect(page.get_by_text("2 of 3 corrections")).to_be_visible()
    assert_accessible(page)

    shop.correct(EMOJI[2], *TAGS)
    page.reload()
    page.get_by_role("link", name="Review the refinement").click()
    emoji, tags = (page.locator(".library-hunk", has_text=word) for word in ("emoji", "gpg"))
    page.get_by_text("Side by side").click()
    expect(emoji.get_by_text(EMOJI[1])).to_be_visible()
    tags.get_by_label("Reject").check()
    emoji.get_by_text("Edit this hunk").click()
    emoji.get_by_role("textbox").fill("- Write plain text.")
    expect(page.locator("#limits")).to_contain_text("20 of its")
    assert_accessible(page)
    page.locator("#accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert shop.text == RELEASE.replace("back.\n", "back.\n- Write plain text.\n")

    shop.correct("use pnpm, not npm", "no, we use pnpm here", "why are you still using npm?")
    page.goto(f"/library/{shop.item.id}/")
    expect(page.get_by_text("Ready, but the cooldown ends in 7 days.")).to_be_visible()
    page.get_by_role("link", name="Compare or roll back").click()
    assert_accessible(page)
    page.get_by_role("button", name="Roll back to version 1").click()
    expect(page.get_by_role("link", name="Review the refinement")).to_be_visible()
    expect(page.get_by_text("cooldown ends")).to_have_count(0)
    assert shop.text == RELEASE


def test_it_goes_from_skills_used_together_to_an_agent_file(page, shop):
    put_skill(shop.claude, "build")
    shop.use("build", "release")
    shop.use("lint", "release", times=2)

    page.goto("/agents/")
    expect(page.get_by_role("row", name="lint + release")).to_contain_text("2 of 5")
    assert_accessible(page)
    page.get_by_role("link", name="Review the agent").click()
    assert_accessible(page)
    page.locator("#accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()

    assert "skills:\n- build\n- release\n" in (shop.claude / "agents/build-then-release.md").read_text()
    page.goto("/agents/")
    page.get_by_role("link", name="Open the agent").click()
    expect(page.get_by_text("Accepted as new")).to_be_visible()


def test_it_resolves_a_conflict_edits_retires_and_restores(page, shop):
    shop.correct(*EMOJI, "no, always use emojis")
    page.goto(f"/library/{shop.item.id}/")
    conflict = page.locator(".library-lesson", has_text="Conflict: 3 against 1")
    conflict.locator("li", has_text="always use").get_by_role("button", name="Detach").click()
    expect(page.get_by_role("link", name="Review the refinement")).to_be_visible()

    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_role("textbox").fill(RELEASE + "Run `sudo make`.\n")
    expect(page.locator("#preview")).to_contain_text("Dangerous")
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Retire").click()
    page.get_by_role("button", name="Restore").click()

    expect(page.locator("#items")).to_contain_text("release")
    assert shop.text == RELEASE + "Run `sudo make`.\n"
