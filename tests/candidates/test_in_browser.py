import re

from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.candidates.habits import regenerate_fixtures, the_candidate


def test_a_person_shapes_a_candidate_and_accepts_it(page, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    page.goto(f"/proposals/{the_candidate().id}/")
    assert_accessible(page)
    page.get_by_text("Edit the file").click()
    editor = page.get_by_label("Text to write")

    page.get_by_label("Name", exact=True).fill("Not a name")
    expect(page.locator("#verdict")).to_contain_text("lower-case letters")
    page.get_by_label("Name", exact=True).fill("fresh-invoices")
    expect(page.locator("#destination")).to_contain_text("fresh-invoices")

    editor.fill(editor.input_value() + "\nAsk **Ana** first.\n")
    expect(page.locator("#preview strong").last).to_have_text("Ana")
    page.get_by_label("Without my quotations").check()
    expect(editor).not_to_have_value(re.compile("regenerate the invoice fixtures"))

    shown = editor.input_value()
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert (project_dir / ".claude/skills/fresh-invoices/SKILL.md").read_text() == shown
    assert "Ask **Ana** first." in shown


def test_a_person_makes_a_candidate_of_a_pattern(page, config_dir, project_dir):
    regenerate_fixtures(config_dir, project_dir, range(4))
    the_candidate()
    page.goto("/patterns/")
    assert_accessible(page)
    page.get_by_label("Kind").select_option("command")
    expect(page).to_have_url(re.compile("kind=command"))
    page.locator("a.pattern-title").first.click()
    page.get_by_role("button", name="Make a candidate").click()
    expect(page.get_by_role("button", name="Accept")).to_be_visible()
