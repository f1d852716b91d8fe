"""The server on a large history: one visitor on loopback, for a bounded number of requests."""

import re
import statistics
import time
from datetime import date, timedelta

from tests.benchmarks.measuring import SKILLDASH, show
from tests.benchmarks.serving import until_listed
from tests.server import serving

PAGES = ["/", "/patterns/", "/library/", "/agents/", "/usage/", "/sessions/", "/sessions/?q=test", "/history/"]
PAGES += ["/settings/", "/usage/costs/", "/usage/costs/rest/", "/usage/prices/"]
REQUESTS = 40


def pages(env):
    with serving(SKILLDASH, env=env) as fetch:
        time.sleep(15)  # Its first look at the history is not what is measured.
        for listing, detail in (("/", "proposals"), ("/sessions/", "sessions")):
            PAGES.append(re.search(rf'"(/{detail}/[\w-]+/)"', fetch(listing))[1])
        slow = {
            page: statistics.quantiles([_seconds(fetch, page) for _ in range(REQUESTS)], n=20)[-1] for page in PAGES
        }
        names = {page: re.sub(r"(?:(?<=proposals/)|(?<=sessions/))[\w-]+/", "…", page) for page in PAGES}
        show("Pages, 95th percentile", ", ".join(f"`{names[page]}` {slow[page] * 1000:.0f} ms" for page in PAGES))
        # The Usage page keeps what it has drawn, so each of these asks for a range that it has not seen.
        ranges = [f"/usage/?since={date(2020, 1, 1) + timedelta(days)}" for days in range(REQUESTS)]
        unseen = statistics.quantiles([_seconds(fetch, page) for page in ranges], n=20)[-1]
        show("`/usage/` for a new range that covers everything, 95th percentile", f"{unseen * 1000:.0f} ms")
        show("A new session is listed after", f"{until_listed(fetch, env['CLAUDE_CONFIG_DIR']):.1f} s")


def _seconds(fetch, page):
    start = time.perf_counter()
    fetch(page)
    return time.perf_counter() - start
