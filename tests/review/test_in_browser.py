from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.review.proposals import propose, skill_text, state_of


def test_it_goes_from_the_inbox_to_a_skill_and_back(page, project_dir):
    proposal, file = propose(project_dir), project_dir / ".claude/skills/run-checks/SKILL.md"
    page.goto("/")
    assert_accessible(page)
    page.get_by_role("link", name="run-checks").click()
    assert_accessible(page)
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("main")).to_contain_text("The skills folder is new, so restart")
    assert file.read_text() == skill_text()
    assert_accessible(page)

    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    assert state_of(proposal) == "pending"
    assert not list(project_dir.iterdir())
