from playwright.sync_api import expect

from tests.asking.shop import answering, reply
from tests.asking.test_pages import finish
from tests.browser import assert_accessible


def test_asking_cancelling_and_rewriting(page, shop, claude, project_dir):
    claude.prints(answering(reply(shop.rule(), shop.skill(turns=[]))))
    claude.wait.touch()
    page.goto("/")
    page.get_by_role("link", name="Ask Claude about shop").click()
    assert_accessible(page)
    page.get_by_role("button", name="Send to Claude").click()
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    finish()
    page.get_by_role("link", name="Try again").click()
    page.get_by_role("button", name="Send to Claude").click()
    expect(page.get_by_role("heading", name="Claude is reading")).to_be_visible()
    claude.wait.unlink()
    expect(page.get_by_text("It cost $0.25")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Review the first").click()
    assert_accessible(page)
    claude.prints(answering(reply(shop.rule(draft="- Always pnpm."))))
    page.locator("#text").fill("- My own words.")
    page.get_by_role("button", name="Rewrite with Claude").click()
    expect(page.locator("#brief")).to_contain_text("|- My own words.")
    page.get_by_label("What should change?").fill("Shorter")
    page.get_by_role("button", name="Send to Claude").click()
    page.get_by_role("button", name="Use Claude's wording").click()
    expect(page.locator("#text")).to_have_value("- Always pnpm.\n")
    page.locator("#accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert (project_dir / "CLAUDE.md").read_text() == "- Always pnpm.\n"
