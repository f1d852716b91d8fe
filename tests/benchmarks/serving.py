"""What it costs to leave the dashboard open, with a tab on Sessions that polls as a browser's does."""

import re
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from tests.benchmarks import corpus
from tests.benchmarks.measuring import SKILLDASH, fresh_environment, medians, seconds, show
from tests.server import serving
from tests.transcripts import Transcript

PATIENCE = 300
POLL_SECONDS = 2
WATCHED_SECONDS = 150  # Long enough to hold a refresh.


def first_suggestions(history, scratch, rounds):
    ends = []

    def served():
        start, first = time.perf_counter(), None
        with serving(SKILLDASH, env=fresh_environment(scratch, history)) as fetch:
            while "Checked" not in fetch("/freshness/") and time.perf_counter() - start < PATIENCE:
                if not first and 'href="/proposals/' in fetch("/"):
                    first = time.perf_counter() - start
                time.sleep(0.25)
            ends.append(time.perf_counter() - start)
        return first or ends[-1]

    def all_at_once():
        return seconds([*SKILLDASH, "discover"], fresh_environment(scratch, history))

    first, whole = medians(rounds, served, all_at_once)
    share = f"**{first / whole:.2f}×** a cold `discover` ({whole:.1f} s)"
    show("First suggestions on screen", f"{first:.1f} s: {share}; all of them after {sorted(ends)[rounds // 2]:.1f} s")


def idle(scratch, projects=500):
    history = corpus.small_projects(scratch / "small", projects)
    with serving(SKILLDASH, env=fresh_environment(scratch, history)) as fetch:
        _settle(fetch)
        show(f"`serve` idle, with {projects} projects", f"**{_share(fetch, lambda: None):.1%}** of a core")


def beside_a_session(history, scratch, sessions=120):
    folder, cwd = corpus.one_project(history, scratch / "project", sessions)
    env = fresh_environment(scratch, folder)
    with serving(SKILLDASH, env=env) as fetch:
        _settle(fetch)
        live = Transcript(folder, cwd, start=datetime.now(UTC) - timedelta(hours=1)).user("keep going")
        share = _share(fetch, lambda: _append(live))
        waits = [until_listed(fetch, folder, cwd) for _ in range(5)]
        label = f"`serve` beside a call every second, in a project of {sessions} sessions"
        show(label, f"**{share:.1%}** of a core; a new session is listed within {max(waits):.1f} s")
        _changing_a_setting(fetch, env)


def until_listed(fetch, history, cwd="/code/shop"):
    session = Transcript(Path(history), cwd, start=datetime.now(UTC)).user("a new session").bash("make").save()
    start = time.perf_counter()
    while session.id not in fetch("/sessions/") and time.perf_counter() - start < PATIENCE:
        time.sleep(0.1)
    return time.perf_counter() - start


def _changing_a_setting(fetch, env):
    seconds([*SKILLDASH, "discover"], env)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', fetch("/settings/"))[1]
    before, start = corpus.mined(env), time.perf_counter()
    fetch("/settings/thresholds/", {"csrfmiddlewaretoken": token, "defer_days": 9})
    taken = time.perf_counter() - start
    seconds([*SKILLDASH, "discover"], env)
    again = len(corpus.mined(env) - before)
    show("Changing `defer_days`", f"{again} projects mined; {taken * 1000:.0f} ms until the page is back")


def _append(live):
    written = len(live.text()) if live.path.exists() else 0
    live.bash(f"go test ./part{len(live.records) % 7}/...")
    with live.path.open("a") as file:
        file.write(live.text()[written:])


def _settle(fetch):
    start = time.perf_counter()
    while "Checked" not in fetch("/freshness/") and time.perf_counter() - start < PATIENCE:
        time.sleep(0.5)
    time.sleep(5)


def _share(fetch, each_second):
    server, shown = psutil.Process(fetch.pid), None
    start, spent = time.perf_counter(), _processor_seconds(server)
    for second in range(WATCHED_SECONDS):
        each_second()
        if second % POLL_SECONDS == 0:
            version = re.search(r'data-version="([^"]*)"', fetch("/freshness/"))[1]
            if version != shown:
                fetch("/sessions/")
            shown = version
        time.sleep(max(0, start + second + 1 - time.perf_counter()))
    return (_processor_seconds(server) - spent) / (time.perf_counter() - start)


def _processor_seconds(process):
    """With its helpers, whether or not they have ended."""
    return sum(sum(each.cpu_times()[:4]) for each in (process, *process.children(recursive=True)))
