import re

from playwright.sync_api import expect

from ingest.pipeline import ingest
from tests.browser import assert_accessible
from tests.usage.test_page import busy


def test_it_shows_values_on_hover_and_focus_and_leads_to_the_sessions(page, config_dir):
    busy(config_dir)
    second = busy(config_dir, day=1)
    ingest()
    page.goto("/usage/")
    tip, marks = page.locator(".chart-tip"), page.locator("#chart-activity svg a")
    marks.first.hover()
    expect(tip).to_contain_text(re.compile("Mon 2 Mar 2026.*Turns by a person2"))
    page.locator("#chart-activity summary").click()
    expect(tip).to_have_count(0)
    assert_accessible(page)

    page.keyboard.press("Shift+Tab")
    expect(marks.first).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(tip).to_contain_text("Tue 3 Mar 2026")
    page.keyboard.press("Enter")
    expect(page.locator(f'a[href^="/sessions/{second.id}/"]').first).to_be_visible()


def test_it_keeps_the_filter_in_the_address_without_javascript(open_page, config_dir):
    busy(config_dir)
    busy(config_dir, "/code/blog", day=-200)
    ingest()
    page = open_page(java_script_enabled=False)
    page.goto("/usage/")
    page.get_by_label("Project").select_option(label="blog")
    page.get_by_role("button", name="Apply").click()
    page.wait_for_url(re.compile(r"project=\d"))
    page.reload()
    expect(page.locator("#chart-activity svg title")).to_contain_text("14 Aug 2025")
