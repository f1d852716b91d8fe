"""Ingestion against a peer and against its floors."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

from ingest.clients.codex.records import LINE
from ingest.transcripts.decoding import decode_line, decode_records
from tests.benchmarks.measuring import SKILLDASH, fresh_environment, medians, megabytes, peak_megabytes, seconds, show
from tests.hooks.events import wait_for_worker

INGEST = [*SKILLDASH, "ingest"]
EMPTY_COMMAND = """
import os, django
from django.core.management import BaseCommand
os.environ["DJANGO_SETTINGS_MODULE"] = "skilldash.settings"
django.setup()
class Empty(BaseCommand):
    requires_system_checks = []
    def handle(self, *args, **options): pass
Empty().run_from_argv(["manage.py", "empty"])
"""


def cold_ingest(label, history, scratch, rounds, agentsview):
    size = megabytes(history, "*.jsonl")
    commands = [INGEST, [agentsview, "sync"]] if agentsview else [INGEST]
    timers = [lambda command=command: seconds(command, fresh_environment(scratch, history)) for command in commands]
    floor, ours, *peer = medians(rounds, lambda: _decoding(history), *timers)
    against = f"; agentsview {peer[0]:.2f} s: **{peer[0] / ours:.1f}×** as fast" if peer else ""
    show(f"Cold `ingest`, {label} ({size:.0f} MB)", f"{ours:.2f} s{against}; {ours / floor:.1f}× decoding alone")
    env = fresh_environment(scratch, history)
    memory = peak_megabytes(INGEST, env)
    stored = megabytes(env["SKILLDASH_HOME"], "*.sqlite3*")
    show("Its memory and database", f"{memory:.0f} MB; {stored:.1f} MB, {stored / size:.1%} of the input")
    return env


def _decoding(history):
    start = time.perf_counter()
    for path in history.rglob("*.jsonl"):
        with path.open("rb", buffering=2**18) as file:
            for line in file:
                decode_records(line, LINE) if path.name.startswith("rollout-") else decode_line(line)
    return time.perf_counter() - start


def nothing_new(env):
    empty = [sys.executable, "-c", EMPTY_COMMAND]
    ours, floor = medians(15, lambda: seconds(INGEST, env), lambda: seconds(empty, env))
    show("`ingest` with nothing new", f"{ours * 1000:.0f} ms: **{ours / floor:.2f}×** an empty command")


def hook(scratch):
    """Both run through a shell, as the client runs hooks. The worker finishes between rounds."""
    env = fresh_environment(scratch, scratch / "no-history")
    ask = "from ingest.hooks.registration import hook_command; print(hook_command())"
    registered = subprocess.run([sys.executable, "-c", ask], env=env, capture_output=True, text=True, check=True)
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": "/", "source": "startup"})
    seconds(INGEST, env)

    def once():
        taken = seconds(["sh", "-c", registered.stdout], env, payload.encode())
        wait_for_worker(Path(env["SKILLDASH_HOME"]))
        return taken

    bare = ["sh", "-c", f"{shlex.quote(sys.executable)} -I -S -c pass"]
    ours, floor = medians(15, once, lambda: seconds(bare, env))
    show("The registered hook", f"{ours * 1000:.1f} ms: **{ours / floor:.2f}×** `python -I -S -c pass`")


def detection(label, history, scratch, rounds):
    """Return the seconds of a cold ingest and of the first `discover` after it, and their environment."""
    envs = []

    def ingest():
        envs.append(fresh_environment(scratch, history))
        return seconds(INGEST, envs[-1])

    read, mined = medians(rounds, ingest, lambda: seconds([*SKILLDASH, "discover"], envs[-1]))
    show(f"Detection, {label}", f"{mined:.2f} s: **{mined / read:.2f}×** its cold ingest ({read:.2f} s)")
    return read, mined, envs[-1]
