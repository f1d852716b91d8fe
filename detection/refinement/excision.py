"""Taking out a sentence that is a step, from a paragraph or from an item that has several."""

import re

from detection.refinement.moving import without_step
from detection.refinement.outline import Edit, Outline, marker_of
from detection.refinement.passages import Passage, passages_of
from ingest.text.sentences import clauses

_THEN = re.compile(r"^(?:Then|Next|After that),? (\w)")
_REFERS_BACK = re.compile(r"(?i)(?:it|this|that|these|they|which|whatever|otherwise|if (?:it|that|this|they|not))\b")


def without_passage(outline: Outline, step: Passage) -> list[Edit]:
    """Empty if it orders something else too, or if the next sentence would lose what it speaks of."""
    passages = passages_of("".join(outline.lines))
    beside = [each for each in passages if each.line == step.line]
    if len(beside) == 1 and (edits := without_step(outline, step.line)):
        return edits
    following = "".join(each.text for each in beside[beside.index(step) + 1 :][:1])
    if (
        step.line in outline.code
        or clauses(step.text.removeprefix("First, "))[1:]
        or is_spoken_of(outline, step.line, step.text)
    ):
        return []
    line = outline.lines[step.line]
    if following:
        opening = _as_first(following) if step == beside[0] else following
        return [outline.replace(step.line, line.replace(f"{step.text} {following}", opening, 1))]
    if beside[1:]:
        return [outline.replace(step.line, line.replace(f" {step.text}", "", 1))]
    return _without_paragraph(outline, step.line) if not marker_of(line) else []


def is_spoken_of(outline: Outline, line: int, sentence: str) -> bool:
    """By the sentence after it."""
    return bool(_REFERS_BACK.match(outline.lines[line].partition(sentence)[2].lstrip()))


def _without_paragraph(outline: Outline, line: int) -> list[Edit]:
    """Not the only one under its heading."""
    before, (own, gap, after) = outline.lines[line - 1], (*outline.lines[line : line + 3], "", "")[:3]
    if before.strip() or gap.strip() or not after[:1].isalpha():
        return []
    return [Edit(line, line + 3, own + gap + after, _as_first(after))]


def _as_first(sentence: str) -> str:
    return _THEN.sub(lambda found: found[1].upper(), sentence)
