"""No command opens a connection beyond loopback."""

import json
import os
import sys

from skilldash.cli import command_names
from tests.candidates.habits import regenerate_fixtures
from tests.server import serving

# Python loads this at start, so it also watches the worker and the helper processes. It stops what it notes.
WATCHER = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = None if arguments[0] == "0.0.0.0" else arguments[0]  # waitress parses its unused default.
    else:
        return
    with open(os.environ["WATCHED_HOSTS"], "a") as log:
        print(host or "local", file=log)
    if host not in (None, "127.0.0.1", "localhost", "::1"):
        raise RuntimeError("beyond loopback")
sys.addaudithook(watch)
"""


def test_every_command_stays_on_loopback(skilldash, config_dir, project_dir, tmp_path):
    [session, *_] = regenerate_fixtures(config_dir, project_dir, range(6))
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    env = {"PYTHONPATH": str(tmp_path), "WATCHED_HOSTS": str(tmp_path / "hosts")}
    best = json.loads(skilldash("discover", "--json", env=env).stdout)["candidates"][0]["id"]
    commands = {
        "ingest": [],
        "ask": ["--brief"],
        "suggest": ["--accept", best],
        "undo": [],
        "hooks": ["install"],
        "forget": ["--session", session.id],
    }
    for name in set(command_names()) - {"serve", "discover", *commands}:
        skilldash(name, env=env, check=name != "doctor")
    for name, arguments in commands.items():
        skilldash(name, *arguments, env=env)
    with serving([sys.executable, "-m", "skilldash"], env=os.environ | env) as fetch:
        assert all(fetch(page) for page in ("/", "/usage/", "/library/", "/sessions/", "/settings/"))
    hosts = set((tmp_path / "hosts").read_text().split())
    assert "127.0.0.1" in hosts
    assert hosts <= {"127.0.0.1", "localhost", "::1", "local"}
