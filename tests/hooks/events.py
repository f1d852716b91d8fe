"""Firing hooks as the client does."""

import json
import os
import subprocess
import time

from filelock import FileLock

from ingest.hooks.registration import hook_command


def payload(event="SessionEnd", session="s1", **fields):
    return json.dumps({"session_id": session, "cwd": "/code/shop", "hook_event_name": event, **fields})


def fire(text, *, command=None, **env):
    line = command if isinstance(command, list) else ["sh", "-c", command or hook_command()]
    return subprocess.run(line, input=text, capture_output=True, text=True, env={**os.environ, **env}, timeout=60)


def notes(data_dir):
    return [json.loads(file.read_text()) for file in sorted((data_dir / "spool").glob("*.json"))]


def worker_lock(data_dir):
    data_dir.mkdir(exist_ok=True)
    return FileLock(data_dir / "worker.lock", timeout=120)


def wait_for_worker(data_dir):
    """Taking the lock while the flag is up would pass for another worker, and send the real one home."""
    deadline = time.monotonic() + 120
    while (data_dir / "worker.wake").exists():
        assert time.monotonic() < deadline, "no worker came"
        time.sleep(0.05)
    with worker_lock(data_dir):
        pass


def leave_note(data_dir, text, **env):
    """Fire a hook and start no worker."""
    with worker_lock(data_dir):
        done = fire(text, **env)
        (data_dir / "worker.wake").unlink(missing_ok=True)
    return done
