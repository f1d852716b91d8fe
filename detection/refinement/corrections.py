"""Corrections of the same kind: replace what the skill gets wrong, or add one line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from detection.refinement.instructions import as_sentence, best_instruction
from detection.refinement.lessons import Lesson, LessonKind, gather, safe_text
from detection.refinement.occasions import Occasion
from detection.refinement.outline import Edit, Outline, add_rule, marker_of, outline_of, substitutions
from detection.refinement.statements import (
    LENGTH,
    Statement,
    contradicts,
    read,
    rejects,
    supports,
    terms_of,
    words_of,
)
from detection.refinement.swaps import Swap, contested, seen_swap
from detection.safety import code_span, quotation
from ingest.installed import Installed
from ingest.text.lexicon import VERBS as JOBS

_LONGEST_QUOTE = 100
_NUMBER = re.compile(r"\b\d+(?:\.\d+)*\b")


def correction_lessons(
    item: Installed, corrections: Sequence[Occasion], remarks: Sequence[Occasion], needed: int
) -> Iterator[Lesson]:
    """The classifier misses some corrections. A remark that says the same as one that it found is another."""
    topic = terms_of(item.name) | {"messag"}
    said = {each.turn_uuid: _statement(each) for each in (*corrections, *remarks)}
    unclaimed = [each for each in remarks if not JOBS.intersection(words_of(each.text)[:1])]  # Those are new tasks.

    def follows(other: Occasion, leader: Occasion) -> bool:
        return supports(said[other.turn_uuid], said[leader.turn_uuid], topic)

    for group in gather(corrections, follows):
        one, other = _sides(group, said)
        echoes = [
            each for each in unclaimed if not other and _echoes(said[each.turn_uuid], said[one[0].turn_uuid], topic)
        ]
        unclaimed = [each for each in unclaimed if each not in echoes]
        one = sorted(one + echoes, key=lambda each: each.at)
        sentence = _sentence(one)
        lesson = Lesson(LessonKind.CORRECTION, sentence or _quoted(one[0].text), one, against=other)
        if other:
            lesson.held = "These corrections contradict each other. Detach the ones that no longer hold."
        elif not sentence and len(one) >= needed:
            lesson.held = "None of them reads as an instruction. Edit the file to say it in your own words."
        elif len(one) >= needed and (sentence := safe_text(lesson, sentence, item)):
            _apply(lesson, sentence, item, topic)
        yield lesson


def _echoes(remark: Statement, correction: Statement, topic: set[str]) -> bool:
    """Stricter than between corrections: a new task may well mention the same thing."""
    own = remark.terms - topic
    shared = own & correction.terms
    alike = len(shared) * 2 >= len(own) > 0 or bool(shared & correction.marked and remark.wanted | remark.rejected)
    return alike and len(shared) * 3 >= len(correction.terms - topic) and not contradicts(remark, correction)


def _statement(correction: Occasion) -> Statement:
    """What was done about it counts as much as what was said, and is the same in every language."""
    said, swap = read(correction.text), seen_swap(correction.before, correction.after)
    if said.swap or not swap:
        return said
    terms = terms_of(" ".join(contested(swap)))
    return replace(said, terms=said.terms | terms, marked=said.marked | terms, swap=swap)


def _sides(group: list[Occasion], said: dict[str, Statement]) -> tuple[list[Occasion], list[Occasion]]:
    """The larger side first; the other is empty if they all agree."""

    def opponents(one: Occasion) -> list[Occasion]:
        return [each for each in group if contradicts(said[one.turn_uuid], said[each.turn_uuid]) and each is not one]

    opposed = max(map(opponents, group), key=len)
    if not opposed:
        return group, []
    other = opponents(opposed[0])
    return [each for each in group if each not in other], other


def _agreed_swap(evidence: list[Occasion]) -> Swap | None:
    """One that was seen or said twice, or said once about what most of the others mention."""
    counts = Counter(swap for each in evidence if (swap := _statement(each).swap))
    for swap, count in counts.most_common():
        mentions = sum(bool(terms_of(" ".join(contested(swap))) & terms_of(each.text)) for each in evidence)
        if count > 1 or mentions * 2 > len(evidence):
            return swap
    return None


def _sentence(evidence: list[Occasion]) -> str:
    texts = [each.text.removeprefix(f"{each.before} → ") for each in evidence]  # An import has only the two sides.
    if len(texts) == 1:
        return ""
    instruction, swap = best_instruction(texts), _agreed_swap(evidence)
    if swap and not terms_of(swap[1]) <= terms_of(instruction):
        return f"Use {code_span(swap[1])} instead of {code_span(swap[0])}."
    if instruction:
        return as_sentence(instruction)
    if length := _about_length(texts):
        return length
    shortest = min(texts, key=len)
    usable = 0 < len(shortest) <= _LONGEST_QUOTE
    return f"Check for this before you finish, as the user has had to say: {_quoted(shortest)}" if usable else ""


def _quoted(text: str) -> str:
    return f'"{quotation(text[:_LONGEST_QUOTE])}{"…" * (len(text) > _LONGEST_QUOTE)}"'


def _about_length(texts: list[str]) -> str:
    """Complaints about length seldom come as instructions."""
    if not all(LENGTH in terms_of(text) for text in texts):
        return ""
    named = re.search(
        r"(?im)\b(?:the|that|this|your) ((?:\w+ ){0,2}?\w+) (?:is|are|was) (?:\w+ )?too ", "\n".join(texts)
    )
    subject = f"the {named[1]}" if named else "what you write"
    return f"Keep {subject} short." if LENGTH in read(texts[0]).rejected else f"Put more detail into {subject}."


def _apply(lesson: Lesson, sentence: str, item: Installed, topic: set[str]) -> None:
    outline, wanted = outline_of(item.text), read(sentence)
    counts = Counter(term for each in lesson.evidence for term in terms_of(each.text))
    about = (wanted.terms | {term for term, count in counts.items() if count > 1}) - topic
    edits = _swapped(lesson, item, outline, wanted.terms - topic)
    edits = edits or _renumbered(outline, sentence) or _overruled(outline, sentence, topic)
    if not edits and (line := says_already(outline, wanted)):
        lesson.held = f"Line {line} already says so. If it keeps being missed, move it up or word it more strongly."
        return
    lesson.options = [edits or [add_rule(outline, sentence, about)]]


def _swapped(lesson: Lesson, item: Installed, outline: Outline, about: set[str]) -> list[Edit]:
    swap = _agreed_swap(lesson.evidence)
    if not swap or safe_text(lesson, swap[1], item) != swap[1]:
        return []
    swapped = terms_of(" ".join(swap))
    # A plain word means other things elsewhere in the prose, and so does a number.
    context = about - swapped if swap[0].isdigit() or about - swapped else swapped
    return substitutions(outline, *swap, context)


def _renumbered(outline: Outline, sentence: str) -> list[Edit]:
    """A line that says the same with another number gets the user's number."""
    numbers, words = _NUMBER.findall(sentence), terms_of(_NUMBER.sub(" ", sentence))
    if len(numbers) != 1 or len(words) < 2:
        return []
    for index, line in outline.body():
        marker = marker_of(line)
        text = line.removeprefix(marker)
        own = _NUMBER.findall(text)
        if len(own) == 1 and own != numbers and words <= terms_of(text):
            return [outline.replace(index, marker + _NUMBER.sub(numbers[0], text))]
    return []


def _overruled(outline: Outline, sentence: str, topic: set[str]) -> list[Edit]:
    """A line of one sentence that asks for the opposite gives way."""
    wanted = read(sentence)
    for index, line in outline.body():
        marker = marker_of(line)
        text = line.removeprefix(marker).strip()
        following = "".join(outline.lines[index + 1 : index + 2])
        whole = (marker or not outline.lines[index - 1].strip()) and (not following.strip() or marker_of(following))
        if index in outline.code or not whole or text.startswith(("#", "|")) or re.search(r"[.;] | and |:$", text):
            continue
        stated = read(text)
        shared = (stated.terms & wanted.terms) - topic - {LENGTH}
        same_matter = len(shared) * 2 >= len(stated.terms - topic) > 0 and len(shared) * 2 >= len(wanted.terms - topic)
        if same_matter and (rejects(wanted, stated) or rejects(stated, wanted)):
            return [outline.replace(index, marker + sentence)]
        if marker and _introduces(text, wanted.rejected - topic, outline):
            return [outline.replace(index, marker + sentence)]
    return []


def _introduces(item: str, rejected: set[str], outline: Outline) -> bool:
    """An item such as "Emoji: one per heading" is about its label, if no other line is."""
    label, colon, _ = item.partition(":")
    terms = terms_of(label)
    alone = sum(bool(terms & terms_of(line)) for _, line in outline.body()) == 1
    return bool(colon and terms) and terms <= rejected and not read(item).rejected and alone


def says_already(outline: Outline, wanted: Statement) -> int:
    """The number of a line that does, or 0."""
    for index, line in outline.body():
        stated = read(line.removeprefix(marker_of(line)))
        if index not in outline.code and wanted.terms and wanted.terms <= stated.terms and not line.startswith("#"):
            agrees = wanted.rejected <= stated.rejected and not contradicts(wanted, stated)
            if agrees and (wanted.rejected or wanted.wanted & stated.wanted or wanted.terms == stated.terms):
                return index + 1
    return 0
