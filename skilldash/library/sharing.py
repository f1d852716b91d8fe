"""Letting more agents load an installed skill. It stays where it is, with its versions, and they get links to it."""

import os
import stat
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from detection.agents_in_use import known_clients
from detection.safety import BUNDLED
from ingest.clients import client_name
from ingest.installed import Installed, ItemKind, installed_for, read_installed
from ingest.installed.files import LARGEST
from ingest.installed.in_use import in_order, named, used_clients
from ingest.installed.locations import SKILL_FILE
from ingest.installed.other_skills import skill_problem
from ingest.vocabulary import CLAUDE_CODE
from skilldash.candidates.skill_files import folders_for, readers_of, with_links_settled
from skilldash.candidates.skill_warnings import other_agents_warnings
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.journal import writer_lock
from skilldash.writer.links import can_link, link_to
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import NOT_AS_SHOWN, FileChanged, write

_MOST_FILES = 100


def without_it(item: Installed) -> list[str]:
    """The user's agents that it could be shared with. One that has a copy of it is not among them."""
    if _unshareable(item):
        return []
    copies = (each for each in _namesakes(item, known_clients()) if each.digest == item.digest)
    having = {*item.clients, *(client for each in copies for client in each.clients)}
    return [each for each in known_clients() if each not in having and not (each == CLAUDE_CODE and item.for_claude)]


def usual_sharers(item: Installed) -> list[str]:
    lacking, used = without_it(item), used_clients(item.project)
    return [each for each in lacking if each in used] or lacking


def plan_sharing(item: Installed, clients: Collection[str]) -> Plan:
    waiting, home = [each for each in in_order(clients) if each not in item.clients], item.path.parent
    nobody = f"{named(clients)} can load {item.name} already." if clients else "Choose an agent to share it with."
    if obstacle := _unshareable(item) or ("" if waiting else nobody):
        return Plan(Change.Kind.SHARE, home, (), obstacle=obstacle)
    project, known = Path(item.project, item.subfolder) if item.project else None, {*known_clients(), *waiting}
    folders, contents = folders_for(waiting, project, known - {*waiting, *item.clients}), _contents(home)
    links = [
        link_to(home, each / home.name, contents, tuple(in_order(known.intersection(readers_of(each, project)))))
        for each in folders
    ]
    warnings = tuple(other_agents_warnings(item.alias or item.name, item.text, waiting, project))
    is_personal = files.read(home / ".gitignore") == b"*\n"
    plan = Plan(Change.Kind.SHARE, folders[0], tuple(links), warnings, clients=tuple(waiting))
    if not contents and not can_link(project):
        return replace(plan, obstacle=f"Links are not available here, and {home} is too large or private to copy.")
    obstacle = next(_in_the_way(item, links, waiting, project), "")
    return replace(with_links_settled(plan, project, is_personal), obstacle=obstacle)


def share(item: Installed, clients: Collection[str], now: int, shown: str = "") -> Change:
    """`shown` is the fingerprint of the plan that the user saw. Without it, the call is itself the confirmation."""
    with writer_lock():
        plan = plan_sharing(item, clients)
        if shown and not plan.obstacle and shown != plan.fingerprint:
            raise FileChanged(NOT_AS_SHOWN)
        return write(plan, now)


def _unshareable(item: Installed) -> str:
    if item.kind != ItemKind.SKILL or item.path.name != SKILL_FILE:
        return f"Only a skill in a folder of its own can be shared, which {item.name} is not."
    if item.plugin or item.kept:
        return item.read_only
    return item.unreadable or ("" if item.loaded else f"No agent loads {item.name}, so mend that first.")


def _namesakes(item: Installed, clients: Collection[str]) -> list[Installed]:
    present = installed_for(read_installed([item.project], clients), item.project)
    alike = (each for each in present if each.kind != ItemKind.AGENT and each.names & item.names)
    return [each for each in alike if files.real(each.path) != files.real(item.path)]


def _in_the_way(item: Installed, links: list[FileWrite], clients: list[str], project: Path | None) -> Iterator[str]:
    for client in clients:
        if problem := skill_problem(client, item, item.path, item.path.parent.parent):
            yield f"{client_name(client)} would skip it: {problem}."
    if CLAUDE_CODE in clients and item.name in BUNDLED:
        yield f"Claude Code has its own /{item.name}, which this would replace."
    for other in _namesakes(item, clients):
        if having := set(other.clients) & set(clients):
            yield f"A skill named {item.name} is already loaded by {named(having)}, from {other.path}."
    for link in links:
        if os.path.lexists(link.path):
            yield f"{link.path} already exists and is never overwritten."
        if project and not files.real(link.path.parent).is_relative_to(files.real(project)):
            yield f"{link.path.parent} is a link that leads out of the project."


def _contents(home: Path) -> list[FileWrite]:
    """For a copy, SKILL.md first. None if it is large or private: a copy is readable by all, and is journalled."""
    found = list(islice(home.rglob("*"), _MOST_FILES + 1))
    paths = sorted(filter(Path.is_file, found), key=lambda path: (path != home / SKILL_FILE, path))
    is_private = any(each.name.startswith(".env") or not each.stat().st_mode & stat.S_IRGRP for each in paths)
    is_large = len(found) > _MOST_FILES or sum(each.stat().st_size for each in paths) > LARGEST
    if is_private or is_large or any(map(Path.is_symlink, found)):
        return []
    return [FileWrite(each, None, each.read_bytes(), os.name == "posix" and os.access(each, os.X_OK)) for each in paths]
