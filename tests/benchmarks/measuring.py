"""Running whole processes in scratch folders, and measuring them."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ingest.clients import FOLDER_VARIABLES

SKILLDASH = [sys.executable, "-m", "skilldash"]
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def fresh_environment(scratch, history):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONDONTWRITEBYTECODE", *FOLDER_VARIABLES)
    }
    return inherited | {
        "HOME": str(folder),
        "CLAUDE_CONFIG_DIR": str(history),
        "SKILLDASH_HOME": str(folder / "skilldash"),
        "CLAUDE_PROJECTS_DIR": str(history / "projects"),
        "CODEX_HOME": str(history / ".codex"),
        "CODEX_SESSIONS_DIR": str(history / ".codex/sessions"),
        "AGENTSVIEW_DATA_DIR": str(folder / "agentsview"),
        "AGENTSVIEW_NO_DAEMON": "1",
        "AGENTSVIEW_TELEMETRY_ENABLED": "0",
        "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
    }


def seconds(command, env, input=b""):
    start = time.perf_counter()
    subprocess.run(command, env=env, input=input, check=True, **_QUIET)
    return time.perf_counter() - start


def medians(rounds, *measures):
    """Take turns, so that a change in the machine's load falls on all alike."""
    samples = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def peak_megabytes(command, env):
    """The resident memory of a process and its children together, sampled every 20 ms."""
    peak = 0
    with psutil.Popen(command, env=env, stdin=subprocess.DEVNULL, **_QUIET) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.02)
    return peak / 1e6


def megabytes(folder, pattern):
    return sum(path.stat().st_size for path in Path(folder).rglob(pattern)) / 1e6


def show(label, figures):
    print(f"| {label} | {figures} |", flush=True)
