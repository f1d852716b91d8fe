"""Knowing a change's lines again once they have been rewrapped, shortened or reworded."""

import re
from collections.abc import Iterator, Set
from copy import copy
from difflib import SequenceMatcher

from ingest.text.terms import words_of
from skilldash.writer.alignment import Text, hunks, is_worded

HEADING = re.compile(r"(#{1,6}) ")
_SENTENCE_END = re.compile(r"[.!?](?:\s+|$)|[。！？]")
_ALIKE = 0.6  # Of the characters. difflib's own mark for a close match.
_FEW = 4  # Words. A shorter line can be respelt in every one.
_OPENING = 3  # Letters, by which most lines are seen at once to begin none of the sentences.
_LONGEST = 40  # Lines into which one is wrapped.

Keys = tuple[str, ...]


def as_written(before: Text, after: Text, current: Text, keep: Set[str]) -> Text:
    """`current` with the same characters, cut into the lines that `after` has and under their keys.

    That goes for a passage with the same words, and for one of the change's that has only lost whole sentences
    and is still in its place. Elsewhere the user may have written such a sentence themselves.
    """
    present, known = set(current.keys), {*before.keys, *after.keys, *keep}
    fresh = {j for j, key in enumerate(current.keys) if is_worded(key) and key not in known}
    own = [keys for keys in _added_passages(before, after) if keep.isdisjoint(keys) and not present.issuperset(keys)]
    lost = [(key,) for key in (*after.keys, *sorted(keep)) if is_worded(key) and key not in present]
    wanted = {_letters(keys): keys for keys in (*lost, *own)}
    shortenable = {keys: _sentences(keys) for keys in own if present.isdisjoint(keys)}
    openings = {each[:_OPENING] for found in shortenable.values() for each in found}
    result, j = copy(current), 0
    result.lines, result.keys = [], []

    def written(span: range) -> Keys | None:
        said = tuple(current.keys[n] for n in span)
        if keys := wanted.get(_letters(said)):
            return keys if all(n in fresh or current.keys[n] in keys for n in span) else None
        if not (fresh.issuperset(span) and _letters(said[:2])[:_OPENING] in openings):
            return None
        left = _sentences(said)
        whole = next((keys for keys, found in shortenable.items() if left <= found), None)
        if not whole or _last(result.keys) != _last([key for key in _above(after, whole) if key in present]):
            return None
        others = (current.keys[n] for n in fresh if n not in span)
        return whole if not any(is_alike(" ".join(whole), key) for key in others) else None

    while j < len(current.keys):
        spans = _spans(current, j) if fresh and wanted else ()
        span, keys = next(((each, keys) for each in spans if (keys := written(each))), (range(j, j + 1), None))
        keys = keys or (current.keys[j],)
        result.lines += ["".join(current.lines[j : span.stop]), *[""] * (len(keys) - 1)]
        result.keys += keys
        j = span.stop
    return result


def is_alike(ours: str, theirs: str) -> bool:
    """In its spelling, or in half of the words of the shorter."""
    if ours.removeprefix("- ").rstrip(".") in theirs:
        return True
    shared, fewest = shared_words(ours, theirs), min(len(words_of(ours)), len(words_of(theirs)))
    if shared >= max(2, fewest / 2):
        return True
    if not shared and fewest > _FEW:  # Comparing the spelling takes a millisecond.
        return False
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    return matcher.real_quick_ratio() >= _ALIKE and matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


def shared_words(ours: str, theirs: str) -> int:
    """A heading that has been renamed says nothing of the lines beneath it."""
    return 0 if HEADING.match(ours) else len(words_of(ours).keys() & words_of(theirs).keys())


def parents(text: Text) -> dict[int, int]:
    """For each indented line, the one that it hangs under."""
    found: dict[int, int] = {}
    open_lines: list[tuple[int, int]] = []
    for j, line in enumerate(text.lines):
        if not (line.strip() and is_worded(text.keys[j])):
            continue
        depth = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        open_lines = [each for each in open_lines if each[0] < depth]
        if open_lines:
            found[j] = open_lines[-1][1]
        if not HEADING.match(text.keys[j]):
            open_lines.append((depth, j))
    return found


def _added_passages(before: Text, after: Text) -> Iterator[Keys]:
    """List items and paragraphs that replaced nothing."""
    old = set(before.keys)
    for hunk in (each for each in hunks(before, after) if not each.removed):
        i = hunk.added.start
        while i < hunk.added.stop:
            span = next((each for each in _spans(after, i) if each.stop <= hunk.added.stop), None)
            if span and old.isdisjoint(keys := tuple(after.keys[n] for n in span)):
                yield keys
            i = span.stop if span else i + 1


def _spans(text: Text, start: int) -> list[range]:
    """The runs of lines from this one that could be a single line wrapped, the longest first."""

    def is_prose(j: int) -> bool:
        return j < len(text.keys) and is_worded(text.keys[j]) and not HEADING.match(text.keys[j])

    stop = start
    while stop - start < _LONGEST and is_prose(stop) and (stop == start or not text.keys[stop].startswith("- ")):
        stop += 1
    return [range(start, end) for end in range(stop, start, -1)]


def _above(text: Text, passage: Keys) -> list[str]:
    return text.keys[: text.keys.index(passage[0])]


def _last(keys: list[str]) -> str:
    return next(filter(is_worded, reversed(keys)), "")


def _sentences(keys: Keys) -> set[str]:
    return {_letters((each,)) for each in _SENTENCE_END.split(" ".join(keys)) if each}


def _letters(keys: Keys) -> str:
    return "".join(keys).removeprefix("- ").replace(" ", "")
