"""Telling that two projects are checkouts of one repository, when their folders are gone or unrelated."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations

from detection.evidence.paths import in_project

_SHARED = 4
_SHARE = 0.3
_BOILERPLATE = 12  # A path in more projects than this comes from a framework.


def checkout_groups(files: Mapping[int, Collection[str]]) -> list[list[int]]:
    """Projects, by id, grouped where they touch many of the same deep paths. Any two have a `src/index.ts`."""
    telling = {id: {path for path in paths if in_project(path) and path.count("/") >= 2} for id, paths in files.items()}
    holders = defaultdict(list)
    for id in sorted(telling):
        for path in telling[id]:
            holders[path].append(id)
    shared = Counter(pair for ids in holders.values() if len(ids) <= _BOILERPLATE for pair in combinations(ids, 2))
    groups = {id: [id] for id in sorted(files)}
    for (first, second), count in sorted(shared.items()):
        alike = count >= max(_SHARED, _SHARE * min(len(telling[first]), len(telling[second])))
        if alike and groups[first] is not groups[second]:
            joined = sorted(groups[first] + groups[second])
            groups.update(dict.fromkeys(joined, joined))
    return [group for id, group in groups.items() if id == group[0]]
