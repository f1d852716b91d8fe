"""Config folders made of other config folders."""

import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from ingest.transcripts.resuming import launch_folder
from tests.transcripts import Transcript

_ID = re.compile(rb"[0-9a-f]{4}(?=[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})|(?<=\"msg_)\w{2}")


def combine(histories, folder):
    for history in histories:
        shutil.copytree(history / "projects", folder / "projects", dirs_exist_ok=True)
    return folder


def multiply(history, folder, times):
    """The same work done `times` over in the same projects, with ids that no two copies share."""
    for path in (history / "projects").rglob("*"):
        if path.is_file():
            parts = _ID.split(content := path.read_bytes())
            ids = _ID.findall(content)
            for copy in range(times):
                target = folder / _fresh_name(path.relative_to(history), copy)
                target.parent.mkdir(parents=True, exist_ok=True)
                fresh = [_fresh(old, copy) for old in ids]
                target.write_bytes(b"".join(part + new for part, new in zip(parts, [*fresh, b""], strict=True)))
    return folder


def _fresh_name(path, copy):
    if not _ID.search(bytes(path)):
        return path.with_stem(f"{path.stem}-{copy}")
    return _ID.sub(lambda found: _fresh(found[0], copy), bytes(path)).decode()


def _fresh(start, copy):
    """`start` is the first four digits of a UUID, or the first two characters of a reply's id."""
    return b"%04x" % ((int(start, 16) + copy) % 0x10000) if len(start) == 4 else b"%d_%s" % (copy, start)


def small_projects(folder, count):
    """Each is a repository on the disk, with instructions, a skill and two sessions."""
    for number in range(count):
        project = folder / "code" / f"project-{number}"
        skill = project / ".claude/skills/release/SKILL.md"
        skill.parent.mkdir(parents=True)
        skill.write_text("---\nname: release\ndescription: Use when asked for a release.\n---\nRun `make release`.\n")
        (project / "CLAUDE.md").write_text("- Run `make check` before a commit.\n")
        subprocess.run(["git", "init", "-q", project], check=True)
        for day in range(2):
            Transcript(folder, project, day=day + number / count).user(f"tidy part {number}").edit(f"{number}.py").bash(
                "make"
            ).save()
    return folder


def one_project(history, folder, sessions):
    """So many sessions of the project that has the most. Returns the config folder, and the project's."""
    largest = max((history / "projects").iterdir(), key=lambda each: len(list(each.glob("*.jsonl"))))
    (target := folder / "projects" / largest.name).mkdir(parents=True)
    for path in (chosen := sorted(largest.glob("*.jsonl"))[:sessions]):
        shutil.copy(path, target)
    if len(chosen) < sessions:
        raise SystemExit(f"No project has {sessions} sessions.")
    return folder, launch_folder(chosen[0])


def mined(env):
    with closing(sqlite3.connect(f"{env['SKILLDASH_HOME']}/skilldash.sqlite3")) as database:
        return set(database.execute("SELECT signature FROM detection_minedproject"))


def multiply_rollouts(homes, folder, megabytes):
    """Codex's rollouts, copied with fresh ids until they have about that size."""
    rollouts = {path.name: path for home in homes for path in home.rglob("rollout-*.jsonl")}.values()
    for copy in range(round(megabytes * 1e6 / sum(path.stat().st_size for path in rollouts))):
        for path in rollouts:
            target = folder.joinpath(".codex/sessions", *path.parts[-4:-1], _fresh_name(Path(path.name), copy))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(_ID.sub(lambda found, copy=copy: _fresh(found[0], copy), path.read_bytes()))
    return folder
