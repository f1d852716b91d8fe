"""All the sessions of a project that is to be forgotten, whether or not they are stored at the moment."""

import os
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from ingest.batch import Bookmark
from ingest.clients import opening_of, pieces_of
from ingest.clients.logs import Readable, UnknownShape
from ingest.clues import CLUE, folders_by_clue, folders_under
from ingest.config import Config
from ingest.models import Project, Session
from ingest.privacy.exclusion import is_excluded
from ingest.privacy.folders import Folders
from ingest.projects import NoProject, ProjectFinder, find_project, namesakes_error
from ingest.repositories import is_home, is_inside, slashed
from ingest.sources import every_log


def project_reach(path: str, config: Config) -> tuple[list[Project], set[str]]:
    """The stored projects that it comes to, and the sessions."""
    folder = os.path.abspath(os.path.expanduser(path))
    finder, began = ProjectFinder(), _where_sessions_began(config, folder)
    roots = {cwd: slashed(finder.root(cwd)) for cwd in set(began.values())}
    excluded = is_excluded(folder, config.exclude_projects)
    visitors = _visitors(folder, config) if excluded else set()
    if excluded and not is_excluded(finder.root(folder), config.exclude_projects):  # Only this part of its repository.
        return [], visitors
    try:
        named = _named(path, set(roots.values()), finder)
    except NoProject:
        if not visitors:
            raise
        return [], visitors
    apart = {slashed(each) for each in Project.objects.filter(separate=True).values_list("path", flat=True)}

    @cache
    def is_covered(root: str) -> bool:
        return root in named or (root not in apart and any(_is_plain_subfolder(root, each) for each in named))

    projects = [each for each in Project.objects.all() if is_covered(slashed(each.path))]
    stored = Session.objects.filter(project__in=projects).values_list("id", flat=True)
    return projects, {*stored, *visitors, *(session for session, cwd in began.items() if is_covered(roots[cwd]))}


def session_in(transcript: Readable) -> str:
    """Read from its records where its name does not say."""
    return transcript.session_id or opening_of(transcript).session_id


def _visitors(folder: str, config: Config) -> set[str]:
    """The sessions that were in an excluded folder at any time. Most were never stored, so their files are read."""
    places = {id: [cwd, *visited] for id, cwd, visited in Session.objects.values_list("id", "cwd", "visited")}
    stored = set(places)
    for transcript in every_log(config):
        with suppress(OSError, ValueError, UnknownShape):
            for piece in () if session_in(transcript) in stored else pieces_of(transcript, Bookmark(transcript.name)):
                facts = piece.batch.session
                places.setdefault(facts.id, []).extend([facts.cwd, *facts.visited])
    inside = Folders([folder]).around
    return {session for session, folders in places.items() if session and any(map(inside, folders))}


def _where_sessions_began(config: Config, named: str) -> dict[str, str]:
    """A clue may lead to another session's folder, or to the one that the user has `named`."""
    places = {id: (cwd, visited) for id, cwd, visited in Session.objects.values_list("id", "cwd", "visited")}
    for transcript in every_log(config):
        if transcript.session_id in places:
            continue
        if (opening := opening_of(transcript)).session_id and (opening.folder or opening.clue):
            places.setdefault(opening.session_id, (opening.folder, [opening.clue]))
    folders = sorted({cwd for cwd, _ in places.values()} - {""})
    below = (each for top in dict.fromkeys((os.path.realpath(named), named)) for each in folders_under(top))
    any_lost = any(each.startswith(CLUE) for _, clues in places.values() for each in clues)
    homes = folders_by_clue([*folders, *below]) if any_lost else {}
    return {id: next(filter(None, map(homes.get, clues)), cwd) for id, (cwd, clues) in places.items()}


def _named(path: str, roots: Collection[str], finder: ProjectFinder) -> set[str]:
    """The project's folder and those merged with it. A slip of the hand must find nothing."""
    folder = os.path.abspath(os.path.expanduser(path))
    stored = {slashed(each) for each in Project.objects.values_list("path", flat=True)}
    if unstored := {slashed(path), slashed(folder), slashed(os.path.realpath(folder))}.intersection(roots) - stored:
        return unstored
    try:
        project = find_project(path)
    except NoProject:
        found = {root for root in roots if root.rpartition("/")[2] == path}
        if not found and os.path.isdir(folder):
            top = slashed(finder.root(os.path.realpath(folder)))
            found = {top} if any(root == top or _is_plain_subfolder(root, top) for root in roots) else set()
        if len(found) > 1:
            raise namesakes_error(path, found) from None
        if not found:
            raise
        return found
    return {slashed(each.path) for each in (project, *project.merged.all())}


def _is_plain_subfolder(root: str, folder: str) -> bool:
    """Without git each subfolder passes for a project. A repository inside the folder really is another."""
    if not folder or is_home(folder) or not is_inside(root, folder):
        return False
    between = (each for each in (Path(root), *Path(root).parents) if not is_inside(folder, str(each)))
    return not any(os.path.exists(each / ".git") for each in between)
