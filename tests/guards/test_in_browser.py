from playwright.sync_api import expect

from tests.browser import assert_accessible


def test_a_person_chooses_to_stop_the_command_and_then_softens_the_guard(page, shop):
    page.goto(f"/proposals/{shop.propose().id}/")
    assert_accessible(page)
    page.get_by_label("Stop it").check()
    expect(page.locator("#verdict")).to_contain_text("3 calls that succeeded")
    page.get_by_role("button", name="Accept").click()
    expect(page.get_by_role("heading", name="Accepted")).to_be_visible()
    assert shop.guard()["mode"] == "stop"

    page.goto("/library/")
    assert_accessible(page)
    page.get_by_role("button", name="Only remind").click()
    expect(page.locator("#guards .badge")).to_have_text("reminds")
    assert shop.guard()["mode"] == "remind"
