"""Telling that two projects are checkouts of one repository, when their folders are gone or unrelated."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from detection.evidence.paths import folder_of, in_project
from ingest.repositories import slashed
from ingest.text.lexicon import word_set

_KEPT_APART = re.compile(r"/(?:worktrees|workspaces)/([^/]+)/[^/]")
_CONVENTIONAL = word_set("""
    src lib app apps packages pkg cmd internal main index mod init test tests spec config settings utils helpers
    types components ui button pages page layout globals styles public static assets api route routes router models
    views controller controllers user users application auth hooks docs readme java resources com example db schema
    server client frontend backend web urls services
""")


def checkout_groups(files: Mapping[int, Collection[str]]) -> list[list[int]]:
    """Projects, by id, grouped where they touch many of the same unusual paths."""
    telling = {id: _telling(paths) for id, paths in files.items()}
    groups: dict[int, list[int]] = {}
    holders: dict[str, set[int]] = defaultdict(set)
    for id in sorted(telling, key=lambda id: (-len(telling[id]), id)):
        shared = Counter(sorted(holder for path in telling[id] for holder in holders[path]))
        group, count = shared.most_common(1)[0] if shared else (id, 0)
        if count < min(max(4, len(telling[id]) / 4), max(2, len(telling[id]) / 2)):
            group = id
        groups.setdefault(group, []).append(id)
        for path in telling[id]:
            holders[path].add(group)
    return sorted(map(sorted, groups.values()))


def _telling(paths: Collection[str]) -> set[str]:
    folders = {f"{folder}/." for path in paths if (folder := folder_of(path)).count("/") >= 2}
    return {path for path in (*paths, *folders) if _is_telling(path)}


def _is_telling(path: str) -> bool:
    """Any two projects may have a `src/app/page.tsx` or a `.github/workflows/ci.yml`."""
    words = re.findall(r"[^\W_]+", path.rpartition(".")[0].lower())
    return in_project(path) and "/" in path and not path.startswith(".") and not _CONVENTIONAL.issuperset(words)


def worktrees_by_name(paths: Mapping[int, str]) -> dict[int, int]:
    """Some tools keep worktrees apart, as `…/worktrees/REPOSITORY/BRANCH`. Each goes to the project of that name."""
    homes = {id: found[1] for id, path in paths.items() if (found := _KEPT_APART.search(slashed(path)))}
    named = defaultdict(list)
    for id in paths.keys() - homes.keys():
        named[slashed(paths[id]).rpartition("/")[2]].append(id)
    return {id: named[name][0] for id, name in homes.items() if len(named[name]) == 1}
