import os
import re
import socket
import subprocess
import sys
import urllib.request
from urllib.parse import urlsplit

import pytest

from ingest.errors import UserError
from skilldash.serving import watching
from tests.transcripts import Transcript

pytestmark = pytest.mark.slow


@pytest.fixture
def start(tmp_path):
    """Start `serve` in a process of its own, and return it with the address that it prints."""
    servers = []

    def start_server(*arguments, env=None):
        command = [sys.executable, "-m", "skilldash", "serve", "--port", "0", *arguments]
        servers.append(
            subprocess.Popen(
                command, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env={**os.environ, **(env or {})}
            )
        )
        return servers[-1], address_in(servers[-1].stdout.readline())

    yield start_server
    for server in servers:
        server.kill()
        server.communicate()


def address_in(text):
    return re.search(r"http://127\.0\.0\.1:\d+/\?token=\S+", text)[0]


def visit(address):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    with opener.open(address) as response:
        return response.read().decode()


def test_it_serves_on_loopback_and_a_second_serve_opens_the_first(start, skilldash):
    _, first = start("--no-browser")
    second = address_in(skilldash("serve", "--port", "0", "--no-browser").stdout)
    assert urlsplit(second).port == urlsplit(first).port and second != first
    assert "<h1>Inbox</h1>" in visit(first) and "<h1>Inbox</h1>" in visit(second)
    with pytest.raises(urllib.error.HTTPError, match="403"):
        visit(first)


def test_it_starts_again_after_being_killed(start):
    server, _ = start("--no-browser")
    server.kill()
    server.wait()
    _, address = start("--no-browser")
    assert "<h1>Inbox</h1>" in visit(address)


def test_it_opens_the_browser_with_a_token_of_its_own(start, tmp_path):
    script = tmp_path / "browser.py"
    script.write_text("import sys; print(sys.argv[1])")
    server, printed = start(env={"BROWSER": f'"{sys.executable}" "{script}" %s'})
    opened = address_in(server.stdout.readline())
    assert "<h1>Inbox</h1>" in visit(opened) and "<h1>Inbox</h1>" in visit(printed)


def test_it_says_that_the_port_is_busy(skilldash):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = skilldash("serve", "--port", port, "--no-browser", check=False)
    assert done.returncode == 1
    assert f"Port {port} is in use by another program; choose another with --port." in done.stderr


def test_it_shows_progress_until_the_first_reading_ends(client, monkeypatch):
    for name, value in {"watching": True, "stage": "Reading transcripts", "done": 3, "total": 9}.items():
        monkeypatch.setattr(watching.watcher, name, value)
    page = client.get("/").text
    assert "Reading your history" in page and 'max="9" value="3"' in page
    assert "No sessions found" not in page


def test_it_keeps_watching_after_a_failure_and_says_it_once(db, monkeypatch):
    watcher, said, update = watching.Watcher(watching=True), [], watching.read_new

    def fail(progress):
        raise UserError("The disk is full.")

    monkeypatch.setattr(watching, "read_new", fail)
    watcher.check(said.append)
    watcher.check(said.append)
    assert (watcher.failure, said) == ("The disk is full.", ["The disk is full."])

    monkeypatch.setattr(watching, "read_new", update)
    watcher.check(said.append)
    assert watcher.checked_at and not watcher.failure


def test_the_watcher_reads_only_when_a_transcript_has_changed(db, config_dir, monkeypatch):
    watcher, rounds, read_new = watching.Watcher(), [], watching.read_new
    monkeypatch.setattr(watching, "FULL_ROUND_MILLISECONDS", 10**15)
    monkeypatch.setattr(watching, "read_new", lambda progress: rounds.append(read_new(progress)) or rounds[-1])
    session = Transcript(config_dir).user("one").save()
    watcher.check(print)
    watcher.check(print)
    session.user("two").save()
    watcher.check(print)
    assert [each.files for each in rounds] == [1, 1]
