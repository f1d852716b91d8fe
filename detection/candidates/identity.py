"""Telling which proposal a pattern is, however its cluster has grown, split or merged.

Shared evidence alone is not enough, since one turn supports a request, a routine and a recovery at once.
The two must also be about the same thing.

When a pattern splits, or two merge, the closest carries on, and a decision covers both halves. In doubt, a pattern that
a decision may cover is kept away.
"""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from detection.patterns import FileGroup, Kind, Pattern, Recovery, Rule
from ingest.text.terms import words_of

Marks = frozenset[int]

_WORD = re.compile(r"[\u2e80-\ud7ff]{1,2}|[^\W\d_\u2e80-\ud7ff]{3,}")
_STEM = 5
_TELLING_WORDS = 8
_OUTGROWN = 4  # A pattern with this many times the sessions of another is more than a part of it.


class Fingerprint(Struct, frozen=True):
    """Checksums only: it outlives the text that `forget` removes, so that a decision still holds."""

    kind: str
    key: int
    projects: Marks
    sessions: Marks
    turns: Marks
    subject: Marks  # What it is about.
    parts: tuple[Marks, ...]  # The same for its steps and for each pattern merged into it.


def pattern_id(pattern: Pattern, attempt: int = 0) -> str:
    """Also the id of a proposal that starts from this pattern."""
    place = pattern.project_path if pattern.scope == "project" else ""
    return hashlib.sha256(ascii((str(pattern.kind), place, pattern.key, attempt)).encode()).hexdigest()[:10]


def fingerprint(pattern: Pattern) -> Fingerprint:
    return Fingerprint(
        kind=str(pattern.kind),
        key=_mark(pattern.key),
        projects=frozenset(pattern.project_ids),
        sessions=_marks(pattern.session_ids),
        turns=_marks(each.turn_uuid or each.session_id for each in pattern.occurrences),
        subject=_subject(pattern) or _marks([pattern.key]),
        parts=(_steps(pattern), *map(part_marks, parts_of(pattern))),
    )


def fingerprint_of_text(text: str, name: str, session_ids: Iterable[str], turn_uuids: Iterable[str]) -> Fingerprint:
    """For a proposal that has no pattern behind it."""
    subject = _words(" ".join(words_of(text).values()))
    return Fingerprint("text", _mark(name), frozenset(), _marks(session_ids), _marks(turn_uuids), subject, ())


def parts_of(pattern: Pattern) -> list[Recovery | Rule | FileGroup]:
    return [*pattern.recoveries, *pattern.rules, *pattern.file_groups]


def part_marks(part: Recovery | Rule | FileGroup) -> Marks:
    if isinstance(part, Recovery):
        return _words(part.error) | _marks([f"fails {part.step}"])
    return _words(part.text) if isinstance(part, Rule) else _marks(part.paths)


def likeness(old: Fingerprint, new: Fingerprint) -> float:
    """Zero unless both are the same job. Of several that are, the closest scores highest."""
    if old.key != new.key and old.subject.isdisjoint(new.subject) and old.turns.isdisjoint(new.turns):
        return 0
    if old.kind != new.kind:
        weight = _retold(old, new) / 3
    elif old.key == new.key and (old.projects & new.projects or old.sessions & new.sessions):
        weight = 3
    else:
        weight = _same_job(old, new)
    return weight and weight * (1 + jaccard(old.turns, new.turns) + jaccard(old.subject, new.subject))


def match(
    patterns: Sequence[Fingerprint], proposals: Mapping[str, Sequence[Fingerprint]]
) -> tuple[dict[int, str], dict[int, list[str]]]:
    """By the pattern's index: the proposal that it carries on, one each, and all that it is like, closest first."""
    by_project: dict[int, set[str]] = defaultdict(set)
    by_session: dict[int, set[str]] = defaultdict(set)
    for id, versions in proposals.items():
        for version in versions:
            for index, marks in ((by_project, version.projects), (by_session, version.sessions)):
                for mark in marks:
                    index[mark].add(id)
    pairs = []
    for position, new in enumerate(patterns):
        near = set().union(*(by_project[each] for each in new.projects), *(by_session[each] for each in new.sessions))
        scores = ((max(likeness(old, new) for old in proposals[id]), id) for id in near)
        pairs += [(-score, position, id) for score, id in scores if score]
    heirs: dict[int, str] = {}
    alike: dict[int, list[str]] = defaultdict(list)
    carried = set()
    for _, position, id in sorted(pairs):
        alike[position].append(id)
        if position not in heirs and id not in carried:
            heirs[position] = id
            carried.add(id)
    return heirs, alike


def _same_job(old: Fingerprint, new: Fingerprint) -> bool:
    turns, subject = contained(old.turns, new.turns), contained(old.subject, new.subject)
    if old.kind == Kind.REQUEST and (turns >= 0.5 or (turns >= 0.2 and subject >= 0.5)):
        return True
    if (subject >= 0.5 and turns >= 0.75) or (subject > 0.5 and contained(old.sessions, new.sessions) >= 1 / 3):
        return True
    # The evidence of an old decision may have been pruned or forgotten since.
    return bool(old.projects & new.projects) and jaccard(old.subject, new.subject) >= 0.7


def _retold(old: Fingerprint, new: Fingerprint) -> bool:
    """One job seen as another kind: under the same subject, as a part that has split off, or with a new head."""
    if contained(old.sessions, new.sessions) < 0.5:
        return False
    same_turns = contained(old.turns, new.turns) >= 0.5
    if new.subject <= old.subject or (same_turns and jaccard(old.subject, new.subject) >= 0.4):
        return True
    if not same_turns or len(old.sessions) * _OUTGROWN < len(new.sessions):
        return False
    if any(contained(new.subject, part) > 0.5 for part in old.parts):
        return True
    return jaccard(old.turns, new.turns) >= 0.4 and any(contained(old.subject, part) > 0.5 for part in new.parts)


def jaccard(one: Marks, other: Marks) -> float:
    shared = len(one & other)
    return shared / max(len(one) + len(other) - shared, 1)


def contained(one: Marks, other: Marks) -> float:
    """The share of the smaller set that the larger holds."""
    return len(one & other) / max(min(len(one), len(other)), 1)


def _subject(pattern: Pattern) -> Marks:
    if pattern.kind == Kind.REQUEST or (pattern.kind == Kind.RULE and pattern.words):
        return _words(" ".join(pattern.words[:_TELLING_WORDS]))
    heads: dict[Kind, Sequence[Recovery | Rule | FileGroup]] = {
        Kind.RECOVERY: pattern.recoveries,
        Kind.RULE: pattern.rules,
        Kind.FILE_GROUP: pattern.file_groups,
    }
    if parts := heads.get(pattern.kind):
        return part_marks(parts[0])
    return _marks([]) if pattern.kind == Kind.APPROACH else _steps(pattern)


def _steps(pattern: Pattern) -> Marks:
    return _marks(f"step {action.name}" for action in pattern.usual_actions)


def _words(text: str) -> Marks:
    return _marks(word[:_STEM] for word in _WORD.findall(text.casefold()))


def _marks(texts: Iterable[str]) -> Marks:
    return frozenset(map(_mark, texts))


def _mark(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
