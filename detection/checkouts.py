"""Telling that two projects are checkouts of one repository, when their folders are gone or unrelated."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations

from detection.evidence.paths import folder_of, in_project
from detection.evidence.vocabulary import word_set

_CONVENTIONAL = word_set("""
    src lib app apps packages pkg cmd internal main index mod init test tests spec config settings utils helpers
    types components ui button pages page layout globals styles public static assets api route routes router models
    views controller controllers user users application auth hooks docs readme java resources com example db schema
    server client frontend backend web urls services
""")
_BOILERPLATE = 30  # A path in more projects than this comes from a template.


def checkout_groups(files: Mapping[int, Collection[str]]) -> list[list[int]]:
    """Projects, by id, grouped where they touch many of the same unusual paths."""
    telling = {id: _telling(paths) for id, paths in files.items()}
    holders = defaultdict(list)
    for id in sorted(telling):
        for path in telling[id]:
            holders[path].append(id)
    shared = Counter(pair for ids in holders.values() if len(ids) <= _BOILERPLATE for pair in combinations(ids, 2))
    groups = {id: [id] for id in sorted(files)}
    for (first, second), count in sorted(shared.items()):
        share = count / min(len(telling[first]), len(telling[second]))
        alike = (count >= 4 and share >= 0.25) or (count >= 2 and share >= 0.6)
        if alike and groups[first] is not groups[second]:
            joined = sorted(groups[first] + groups[second])
            groups.update(dict.fromkeys(joined, joined))
    return [group for id, group in groups.items() if id == group[0]]


def _telling(paths: Collection[str]) -> set[str]:
    folders = {f"{folder}/." for path in paths if (folder := folder_of(path)).count("/") >= 2}
    return {path for path in (*paths, *folders) if _is_telling(path)}


def _is_telling(path: str) -> bool:
    """Any two projects may have a `src/app/page.tsx` or a `.github/workflows/ci.yml`."""
    words = re.findall(r"[^\W_]+", path.rpartition(".")[0].lower())
    return in_project(path) and "/" in path and not path.startswith(".") and not _CONVENTIONAL.issuperset(words)
