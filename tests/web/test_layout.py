from tests.browser import assert_accessible


def test_it_shows_the_navigation_in_a_browser(page):
    assert page.get_by_role("navigation", name="Main").get_by_role("link").count() == 8
    assert page.evaluate("htmx.config.allowEval") is False
    assert_accessible(page)


def test_it_explains_an_unknown_address(client):
    response = client.get("/nowhere/")
    assert response.status_code == 404
    assert "Nothing is here" in response.text
