"""The browser's part of `test_real_client`. It runs inside the harness, where only the mock can be reached."""

import os
import re
import shutil
import subprocess
import sys

from playwright.sync_api import expect, sync_playwright


def drive(address):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        expect.set_options(timeout=60_000)
        page.goto(address)
        page.get_by_role("link", name="Ask Claude about shop").click()
        expect(page.locator("#brief")).to_contain_text("See @notes.txt")
        page.get_by_role("button", name="Send to Claude").click()
        expect(page.get_by_text("It cost $")).to_be_visible()
        page.get_by_role("link", name="Review the first").click()
        page.locator("#accept").click()
        expect(page.get_by_role("heading", name="Accepted")).to_be_visible()


if __name__ == "__main__":
    command = [sys.executable, "-m", "skilldash", "serve", "--no-browser"]
    environment = {**os.environ, "SKILLDASH_CLAUDE": os.environ["CLIENT"]}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            drive(next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line))))
        finally:
            server.terminate()
