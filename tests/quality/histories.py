"""A folder of histories and keys, and what the miners propose for each.

The folder holds `wanted/NAME.json` and, in `histories/`, NAME or NAME.tar.xz: a config folder of Claude Code's.
A `project.json` in it gives the project's `root`, its `tracked` paths and the text of some `files`.
`keys` gives the shape of a key.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import msgspec

from detection.patterns import Pattern
from tests.quality.keys import read_key


class Proposed(msgspec.Struct):
    repositories: list[list[Pattern]]
    now: int


class History(NamedTuple):
    name: str
    key: list
    proposed: Proposed


def names_in(folder):
    return sorted(path.stem for path in (folder / "wanted").glob("*.json"))


def load(folder, name):
    """It is read by a process of its own, which sees nothing but a scratch home."""
    with tempfile.TemporaryDirectory() as scratch:
        env = os.environ | stage(folder / "histories", name, Path(scratch))
        command = [sys.executable, "-m", "tests.quality.proposing"]
        done = subprocess.run(command, env=env, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True)
    proposed = msgspec.msgpack.decode(done.stdout, type=Proposed)
    return History(name, read_key(folder / "wanted" / f"{name}.json"), proposed)


def stage(histories, name, scratch):
    source, home, config = histories / name, scratch / "home", scratch / "config"
    if not source.is_dir():
        with tarfile.open(histories / f"{name}.tar.xz") as archive:
            archive.extractall(scratch / "unpacked", filter="data")
        source = scratch / "unpacked" / name
    described = source / "project.json"
    project = json.loads(described.read_text(encoding="utf-8")) if described.exists() else None
    owners_home = re.match(r"/[^/]+/[^/]+/", project["root"])[0].encode() if project else b"\0"

    def moved(data):
        return data.replace(owners_home, f"{home}/".encode())

    home.mkdir()
    for path in filter(Path.is_file, source.glob("projects/**/*")):
        put(config / path.relative_to(source), moved(path.read_bytes()))
    if project:
        root = Path(moved(project["root"].encode()).decode())
        for relative in (*project["tracked"], *project["files"]):
            put(root / relative, moved(project["files"].get(relative, "").encode()))
        for arguments in (["init", "-q"], ["add", "-A"]):
            subprocess.run(["git", *arguments], cwd=root, check=True)
    return {"HOME": str(home), "CLAUDE_CONFIG_DIR": str(config), "SKILLDASH_HOME": str(scratch / "data")}


def put(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
