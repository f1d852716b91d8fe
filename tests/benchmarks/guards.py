"""An installed guard against bare Python. It needs no history: `python -m tests.benchmarks.guards`."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from ingest.guards.entries import guard_path, guard_program
from ingest.guards.guard import Guard
from tests.benchmarks.measuring import fresh_environment, medians, seconds, show

NOTES = "Drop npm from the scripts, since it's no longer used (see the lock file).\n" * 200
LINES = {
    "stopping a compound line": ("cd web && CI=1 npm install zod 2>&1 | tail -5", True),
    "passing a 15 kB commit message": (f"git commit -m \"$(cat <<'EOF'\n{NOTES}EOF\n)\"", False),
}


def guard(scratch, rounds=101):
    """With `args`, so no shell's start is in either figure."""
    env, path = fresh_environment(scratch, scratch / "no-history"), guard_path(scratch, "no-npm")
    path.parent.mkdir(parents=True)
    path.write_text(Guard(mode="stop", commands=("npm",), message="Use pnpm, not npm.").text)
    hook, bare = guard_program(path).direct.words, [sys.executable, "-I", "-S", "-c", "pass"]
    for label, (line, stops) in LINES.items():
        payload = json.dumps({"tool_name": "Bash", "tool_input": {"command": line}}).encode()
        assert (b"deny" in subprocess.check_output(hook, env=env, input=payload)) == stops
        ours, floor = medians(rounds, partial(seconds, hook, env, payload), partial(seconds, bare, env))
        show(f"A guard, {label}", f"{ours * 1000:.1f} ms: **{ours / floor:.2f}×** `python -I -S -c pass`")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        guard(Path(folder))
