from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.library.files import put_skill
from tests.sharing.agents import ALL, CLAUDE, CODEX, NAME, skill, tree, use


def test_a_person_chooses_the_agents_takes_a_better_name_and_undoes(page, project_dir):
    use(project_dir, CLAUDE, CODEX)
    page.goto(f"/proposals/{skill(project_dir, 'deploy').id}/")
    expect(page.locator("#destination")).to_contain_text("A link for Claude Code")
    assert_accessible(page)

    page.get_by_label("Codex").uncheck()
    expect(page.locator("#destination")).not_to_contain_text(".agents")
    expect(page.get_by_role("button", name="Call it")).to_be_hidden()
    expect(page.get_by_label("Codex")).to_be_focused()
    page.get_by_label("Codex").check()
    page.get_by_role("button", name="Call it deploy-to-verify").click()
    expect(page.get_by_label("Name", exact=True)).to_have_value("deploy-to-verify")

    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert set(tree(project_dir)) == {".agents/skills/deploy-to-verify/SKILL.md", ".claude/skills/deploy-to-verify"}
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
    assert tree(project_dir) == {}


def test_a_person_shares_an_installed_skill(page, project_dir):
    use(project_dir, *ALL)
    put_skill(project_dir / ".claude", NAME)
    page.goto("/library/")
    assert_accessible(page)
    page.get_by_role("link", name=NAME).click()
    page.get_by_role("button", name="Review the change").click()
    expect(page.get_by_role("heading", name=f"Share {NAME}")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Share it with Codex and Gemini CLI").click()
    expect(page.locator("#loaded-by")).to_contain_text("Claude Code, Codex, Gemini CLI and OpenCode")
