"""Keeps a small data folder of today's format: `uv run python -m tests.formats.make NUMBER`, once for each release."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

from ingest.clients import CLIENTS, FOLDER_VARIABLES
from tests.clients.logs import Codex
from tests.hooks.events import leave_note
from tests.transcripts import Transcript

LOOKUPS = (("status",), ("sessions",), ("messages",), ("suggest", "--all"))
HABITS = {
    "shop": "always use pnpm here, never npm",
    "admin": "never push to main without asking me",
    "docs": "from now on write the changelog in the past tense",
}
KEPT = ("skilldash.sqlite3", "config.yaml", "spool", "forgotten.ledger", "clock.trusted")


def run(*arguments):
    command = [sys.executable, "-m", "skilldash", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, input="", text=True).stdout


def row_counts(database):
    with closing(sqlite3.connect(database)) as connection:
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: connection.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for name in tables}


def use(root):
    """Observations of every kind, each decision, a change in the journal, and a note left in the spool."""
    config, data = root / "config", root / "data"
    data.mkdir()
    (data / "config.yaml").write_text("# Mine.\ndefer_days: 3650\n")
    for name, habit in HABITS.items():
        (root / name).mkdir()
        for day in range(5):
            session = (
                Transcript(config, root / name, day=day + len(name) / 24)
                .user("rebuild the invoices")
                .edit(f"{name}{day}.py")
            )
            session.bash(f"./tools/{name}.sh --invoices").bash(f"make {name}-snapshot").user(habit).reply("OK.").save()
    Codex(root, root / "shop", day=5).user("carry on").shell("make", "no rule", code=2).reply("It failed.").save()
    session = Transcript(config, root / "shop", day=6).command("ship").agent("reviewer").refused("make", "use just")
    session.save().fork(config).user("another way").save()
    forgotten = Transcript(config, root / "shop", day=7).user("forget me").save()
    candidates = json.loads(run("discover", "--json", "--scope", "project"))["candidates"]
    for decision, candidate in zip(("--accept", "--defer", "--dismiss"), candidates, strict=False):
        run("suggest", decision, candidate["id"])
    run("forget", "--session", forgotten.id)
    expected = {
        "lookups": {" ".join(lookup): json.loads(run(*lookup, "--json")) for lookup in LOOKUPS},
        "rows": row_counts(data / "skilldash.sqlite3"),
        "spooled": session.id,
    }
    leave_note(data, json.dumps({"hook_event_name": "SessionEnd", "session_id": session.id, "reason": "logout"}))
    (root / "expected.json").write_text(json.dumps(expected, indent=1))


def main(number):
    root = Path(tempfile.mkdtemp(prefix="format-"))
    for name in (*FOLDER_VARIABLES, *(name for client in CLIENTS.values() for name in client.setup.variables)):
        os.environ.pop(name, None)
    os.environ.update(HOME=str(root), CLAUDE_CONFIG_DIR=str(root / "config"), SKILLDASH_HOME=str(root / "data"))
    use(root)
    with tarfile.open(Path(__file__).with_name(f"format-{number}.tar.xz"), "x:xz") as archive:
        for name in (*(f"data/{each}" for each in KEPT), "expected.json"):
            archive.add(root / name, name, filter=lambda entry: entry.replace(uname="", gname="", deep=False))
    shutil.rmtree(root)


if __name__ == "__main__":
    main(int(sys.argv[1]))
