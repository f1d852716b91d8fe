"""Fixtures and checks for tests in a real browser."""

import os
import shutil
import threading

import pytest

from skilldash.web.sign_in import issue_token

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="module")
def browser():
    """Per module: while Playwright runs, its event loop makes Django take this thread for an asynchronous one."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)  # Only a failing test waits this long, and CI machines are slow.

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        found = next(filter(None, map(shutil.which, (*CHROMIUM_NAMES, playwright.chromium.executable_path))), None)
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH.")
        chromium = playwright.chromium.launch(executable_path=found)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def server_url():
    """The pages under waitress and WhiteNoise, as `serve` runs them."""
    import waitress
    from django.core.handlers.wsgi import WSGIHandler

    server = waitress.create_server(WSGIHandler(), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://127.0.0.1:{server.effective_port}"


@pytest.fixture
def open_page(browser, server_url, transactional_db):
    """Open a signed-in page with Playwright's context options. A script error or a policy violation fails the test."""
    contexts, problems = [], []

    def open_with(**options):
        contexts.append(browser.new_context(base_url=server_url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.goto(f"/?token={issue_token()}")
        return page

    yield open_with
    for context in contexts:
        context.close()
    assert not problems


@pytest.fixture
def page(open_page):
    return open_page()


def assert_accessible(page):
    """No serious axe-core finding in light or dark, and no sideways scrolling at 400 px."""
    from axe_playwright_python.sync_playwright import Axe

    size = page.viewport_size
    for scheme, width in (("dark", 400), ("light", size["width"])):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({**size, "width": width})
        violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator(".folding").evaluate_all("all => all.every(each => each.scrollWidth <= innerWidth)")
