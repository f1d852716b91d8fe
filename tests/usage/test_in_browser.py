import re

from playwright.sync_api import expect

from ingest.pipeline import ingest
from tests.browser import assert_accessible
from tests.miners.history import History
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


def test_a_focused_mark_keeps_its_values_and_its_tab_stop_when_the_data_changes(page, config_dir):
    busy(config_dir)
    busy(config_dir, day=1)
    ingest()
    page.goto("/usage/")
    tip, marks = page.locator(".chart-tip"), page.locator("#chart-activity svg a")
    marks.first.focus()
    page.keyboard.press("ArrowRight")
    expect(tip).to_contain_text(re.compile("Tue 3 Mar 2026.*Turns by a person2"))

    busy(config_dir, day=1)
    ingest()
    expect(tip).to_contain_text(re.compile("Tue 3 Mar 2026.*Turns by a person4"))
    expect(page.locator('#chart-activity svg a[tabindex="0"]')).to_be_focused()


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


def test_it_has_the_costs_and_the_headlines_on_the_first_screen(page, config_dir):
    history = History(config_dir)
    for command in ("apply", "destroy", "import", "taint", "refresh", "init") * 3:
        history.change().refused(f"terraform {command}").save()
    ingest()
    page.set_viewport_size({"width": 1440, "height": 900})
    page.goto("/usage/")
    expect(page.locator("#costs li")).to_have_count(5)
    expect(page.locator("#headlines")).to_be_in_viewport(ratio=1)
    page.get_by_text("Kinds of work").click()
    expect(page.locator("#chart-intent")).to_be_visible()

    page.set_viewport_size({"width": 390, "height": 800})
    for address in ("/usage/", "/usage/costs/", "/usage/costs/rest/", "/usage/prices/"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
        assert_accessible(page)
