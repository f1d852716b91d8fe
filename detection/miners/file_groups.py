"""File groups: files that change together, and the files in which a new one has to be listed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import PurePosixPath

from detection.evidence import paths
from detection.evidence.corpus import Corpus, Episode
from detection.patterns import FileGroup, Kind, Pattern
from ingest.analysis.checks import is_test_file
from ingest.clock import DAY
from ingest.vocabulary import Tool

_SWEEP = 30  # A session that changes more files says nothing about any two of them.
_TOGETHER = 0.6
_LARGEST = 5
_HEADERS = (".h", ".hpp")  # Like a test, a header goes with its source file without anyone being told.
_NAMESAKES = 0.8
_ANY_FOLDER_HAS = ("index", "main", "mod", "__init__", "page", "route", "readme", "skill")


@dataclass(eq=False)
class Change:
    """What one session changed."""

    edited: dict[str, Episode] = field(default_factory=dict)  # With the turn that first did.
    created: list[str] = field(default_factory=list)
    added: dict[str, str] = field(default_factory=lambda: defaultdict(str))  # The text written into each file.


def mine(corpus: Corpus) -> Iterator[Pattern]:
    changes = _changes(corpus.episodes)
    yield from _listed(changes, corpus.floor)
    yield from _coupled(changes, corpus.floor)
    for phase in sorted({episode.turn.phase for episode in corpus.episodes} - {""}):
        in_phase = _changes([episode for episode in corpus.episodes if episode.turn.phase == phase])
        yield from _coupled(in_phase, corpus.floor, phase)


def _changes(episodes: list[Episode]) -> list[Change]:
    changes: dict[str, Change] = defaultdict(Change)
    known: set[str] = set()
    for episode in episodes:
        for call in episode.turn.calls:
            if call.writes and not call.failed and paths.in_project(call.target):
                change = changes[episode.unit]
                for path in filter(paths.in_project, call.files):
                    change.edited.setdefault(path, episode)
                change.added[call.target] += call.new
                if call.tool == Tool.WRITE and call.target not in known:
                    change.created.append(call.target)
            known.add(call.target)
    return list(changes.values())


def _listed(changes: list[Change], floor: int) -> Iterator[Pattern]:
    """A new file of some kind, and the same other file edited to name it."""
    creating: dict[str, dict[Change, list[str]]] = defaultdict(lambda: defaultdict(list))
    for change in changes:
        for path in change.created:
            creating[paths.glob_of(path)][change].append(path)
    for glob, made in creating.items():
        naming = Counter(other for change, new in made.items() for other in _naming(change, new, glob))
        edited = Counter(other for change in made for other in change.edited)
        lists = [other for other, count in naming.most_common(_LARGEST) if count >= max(2, edited[other] / 3)]
        lists = [other for other in lists if edited[other] >= max(floor, _TOGETHER * len(made))]
        if lists:
            both = [change for change in made if lists[0] in change.edited]
            new = paths.narrowest_glob([path for change in both for path in made[change]])
            group = FileGroup([new, *lists], len(both), len(made), created=True)
            yield _pattern(group, [change.edited[made[change][0]] for change in both], 0.9)


def _naming(change: Change, new: list[str], glob: str) -> Iterator[str]:
    names = [_letters(PurePosixPath(path).stem) for path in new]
    for other, added in change.added.items():
        if other not in change.created and paths.glob_of(other) != glob:
            letters = _letters(added)
            if any(len(name) > 2 and name in letters for name in names):
                yield other


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).lower()


def _coupled(changes: list[Change], floor: int, phase: str = "") -> Iterator[Pattern]:
    changes = [change for change in changes if len(change.edited) <= _SWEEP]
    counts = Counter(path for change in changes for path in change.edited)
    pairs = Counter(
        pair
        for change in changes
        for pair in combinations(sorted(path for path in change.edited if counts[path] >= max(floor, 2)), 2)
    )
    groups: list[list[str]] = []

    def linked(first: str, second: str) -> bool:
        together = pairs[min(first, second), max(first, second)]
        fewer, more = sorted((counts[first], counts[second]))
        mirrored = _are_namesakes(first, second) and together >= max(0.5 * fewer, 0.3 * more)
        return together >= max(floor, 2) and (mirrored or together >= _TOGETHER * more)

    for first, second in sorted(pairs, key=lambda pair: (-_kinship(*pair), -pairs[pair], pair)):
        if not linked(first, second) or not _kinship(first, second):
            continue
        group = next((group for group in groups if first in group or second in group), None)
        if group is None:
            groups.append([first, second])
        elif len(group) < _LARGEST and _kinship(*group[:2]) < _NAMESAKES:
            group += [new for new in (first, second) if new not in group and all(linked(new, old) for old in group)]
    for group in groups:
        episodes = [change.edited[group[0]] for change in changes if all(path in change.edited for path in group)]
        if episodes:
            found = FileGroup(group, len(episodes), counts[group[0]], phase=phase)
            yield _pattern(found, episodes, _kinship(*group[:2]))


def _are_namesakes(first: str, second: str) -> bool:
    return paths.subject_of(first) == paths.subject_of(second) not in _ANY_FOLDER_HAS


def _kinship(first: str, second: str) -> float:
    """How likely it is that two files have to agree, and are not merely parts of one feature."""
    if any(is_test_file(path) or path.endswith(_HEADERS) for path in (first, second)):
        return 0
    if _are_namesakes(first, second):
        return _NAMESAKES
    return 0.48 if paths.is_code(first) and paths.is_code(second) else 0.55


def _pattern(group: FileGroup, episodes: list[Episode], specificity: float) -> Pattern:
    occurrences = sorted((episode.occurrence() for episode in episodes), key=lambda each: each.at)
    key = " + ".join(group.paths) + (f" (phase {group.phase})" if group.phase else "")
    pattern = Pattern(Kind.FILE_GROUP, key, occurrences, file_groups=[group], specificity=specificity)
    branches = {episode.session.branch for episode in episodes}
    if (
        pattern.last_seen - pattern.first_seen < 5 * DAY
        and len(branches) < 4
        and specificity < _NAMESAKES
        and not group.phase
    ):
        pattern.features = {"burst": 1}
    return pattern
