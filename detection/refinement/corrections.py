"""Corrections of the same kind: change the command or the line that is wrong, add a step, or add a rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from detection.refinement import ordering, wording
from detection.refinement.deeds import Rewrite, step_name
from detection.refinement.instructions import is_english
from detection.refinement.lessons import Lesson, LessonKind, gather, safe_text
from detection.refinement.mentions import rewritten, steps_in
from detection.refinement.occasions import Occasion, Sign
from detection.refinement.outline import Edit, Outline, add_rule, outline_of
from detection.refinement.overruling import contrary_line, overruled, renumbered, says_already
from detection.refinement.readings import Reading, agree, alike, hints, opposed, parts_of, readings_of
from detection.refinement.rejections import rejections_in
from detection.refinement.rewrites import said_flags, said_swaps, seen_rewrites
from detection.refinement.statements import read, terms_of
from detection.safety import code_span
from ingest import clock
from ingest.installed import Installed
from ingest.text.lexicon import INSTRUCTION
from ingest.text.notions import LATER, wants_sooner

__all__ = ["correction_lessons", "says_already"]

_FEW = 4


def correction_lessons(
    item: Installed, corrections: Sequence[Occasion], remarks: Sequence[Occasion], needed: int
) -> Iterator[Lesson]:
    """The classifier misses some corrections, so a remark counts if it says what one says, or if two object alike."""
    topic = terms_of(item.name) | {"messag"}
    for group in _groups(readings_of([*corrections, *remarks], item.text), topic):
        if not any(each.occasion.sign == Sign.CORRECTION for each in group) and sum(each.objects for each in group) < 2:
            continue
        one, other = _sides(group)
        evidence = sorted((each.occasion for each in one), key=lambda each: each.at)
        sentence = wording.own_sentence(one) if len(one) > 1 else ""
        lesson = Lesson(LessonKind.CORRECTION, sentence or wording.quoted(evidence[0].text), evidence)
        if other:
            lesson.against = [each.occasion for each in other]
            lesson.held = "These corrections contradict each other. Detach the ones that no longer hold."
        elif len(one) >= needed and not any(agree(*pair, topic) for pair in permutations(one, 2)):
            lesson.held = "They share little. If they are one lesson, tick them and join them."
        elif len(one) >= needed:
            _apply(lesson, sentence, one, item, topic)
        yield lesson


def _groups(readings: list[Reading], topic: set[str]) -> list[list[Reading]]:
    """What the user has called one lesson stays together, and draws in whatever is like any of it.

    Two that surely agree also draw in one that is left over and has anything in common with them.
    """
    joined: dict[object, list[Reading]] = {}
    for each in readings:
        joined.setdefault(each.occasion.lesson or each, []).append(each)
    groups = gather(list(joined.values()), lambda some, others: any(alike(a, b, topic) for a in some for b in others))
    found = [[each for some in group for each in some] for group in groups]
    for lone in [group for group in found if len(group) == 1]:
        sure = (group for group in found if any(agree(*pair, topic) for pair in permutations(group[:_FEW], 2)))
        if near := [group for group in sure if any(hints(lone[0], each, topic) for each in group)]:
            near[0].append(lone.pop())
    return [group for group in found if group]


def _sides(group: list[Reading]) -> tuple[list[Reading], list[Reading]]:
    """The larger side first; the other is empty if they all agree."""

    def opponents(one: Reading) -> list[Reading]:
        apart = (each for each in group if not one.occasion.lesson or each.occasion.lesson != one.occasion.lesson)
        return [each for each in apart if each is not one and opposed(one, each)]

    against = max(map(opponents, group), key=len)
    if not against:
        return group, []
    other = opponents(against[0])
    return [each for each in group if each not in other], other


def _apply(lesson: Lesson, sentence: str, readings: list[Reading], item: Installed, topic: set[str]) -> None:
    outline, command = outline_of(item.text), "" if " then " in sentence else ordering.added_command(readings)
    surely = all(each.occasion.sign == Sign.CORRECTION for each in readings)
    rewrites = _rewrites(readings, outline, unexplained=surely and not (sentence and is_english(sentence)))
    if not _is_safe(lesson, item, sentence, [command, *(" ".join(each.new) for each in rewrites)]):
        return
    named = sum(bool(parts_of(step_name(command)) & each.terms) for each in readings) > 1
    said = safe_text(lesson, sentence or f"Run {code_span(command)}." * named, item)
    replacing = any(each.old for each in rewrites)
    if said and not replacing and ordering.comes_first(readings, sentence.partition(". ")[0], command):
        lesson.options = ordering.steps_before(outline, readings, said, command, rewrites)
    if not lesson.options and (edits := _corrected(outline, said, readings, rewrites, topic)):
        lesson.options = [edits]
        lesson.title = sentence or wording.rewrite_sentence(rewrites[0])
    elif line := says_already(outline, read(said)):
        lesson.held = f"Line {line} already says so. If it keeps being missed, move it up or word it more strongly."
        lesson.options = []
    elif not lesson.options:
        _add(lesson, said, command, readings, outline, topic)


def _rewrites(readings: list[Reading], outline: Outline, *, unexplained: bool) -> list[Rewrite]:
    """What was run shows the exact form of what was said, so it goes first. If it is something else, it goes."""
    said, seen = said_swaps(readings), seen_rewrites(readings, unexplained=unexplained)
    if said and rewritten(outline, said[:1], set()):
        seen = [each for each in seen if set(each.new) & set(said[0].new)]
    exact = any(each.after and set(said[0].old) <= set(each.old) for each in seen) if said else False
    return [*seen, *said[: not exact]] or list(said_flags(readings, steps_in(outline)))


def _is_safe(lesson: Lesson, item: Installed, sentence: str, commands: list[str]) -> bool:
    """A command goes into the file as it is, or not at all."""
    safe_text(lesson, sentence, item)
    if any(safe_text(lesson, code_span(each), item) != f"`{each}`" for each in commands if each):
        lesson.held = lesson.held or "Its command cannot be copied safely. Edit the file by hand."
    return not lesson.held


def _corrected(
    outline: Outline, sentence: str, readings: list[Reading], rewrites: list[Rewrite], topic: set[str]
) -> list[Edit]:
    """A sentence that explains a banned flag has to go with it."""
    swapped = terms_of(" ".join(word for each in rewrites for word in (*each.old, *each.new)))
    about = terms_of(sentence) - topic - swapped
    numeric = any(word.isdigit() for each in rewrites for word in each.old)
    # A plain word means other things elsewhere in the prose, and so does a number.
    commands = rewritten(outline, rewrites, about if numeric or about else swapped)
    if not sentence or (commands and any(each.new for each in rewrites)):
        return commands
    prose = renumbered(outline, sentence) or overruled(
        outline, sentence, rejections_in(sentence, readings, topic), topic
    )
    explained = prose and prose[0].start not in outline.code and not _is_only_a_flag(sentence)
    return prose if explained or not commands else commands


def _is_only_a_flag(sentence: str) -> bool:
    return any(term.startswith("-") for term in read(sentence).rejected)


def _is_of_one_task(sentence: str, readings: list[Reading]) -> bool:
    days = {clock.local_date(each.occasion.at) for each in readings}
    lasting = INSTRUCTION.search(sentence) or read(sentence).rejected or any(each.occasion.lesson for each in readings)
    return len(days) < 2 and not lasting and not any(each.notions or wants_sooner(each.text) for each in readings)


def _add(
    lesson: Lesson, sentence: str, command: str, readings: list[Reading], outline: Outline, topic: set[str]
) -> None:
    if not sentence:
        lesson.held = "None of them reads as an instruction. Edit the file to say it in your own words."
    elif _is_of_one_task(sentence, readings):
        lesson.held = "They were all made on one day, and may be about that task alone. To keep them, join them."
    elif line := contrary_line(outline, rejections_in(sentence, readings, topic)):
        lesson.held = f"Line {line} asks for the opposite, and cannot be changed safely. Edit it by hand."
    elif not read(sentence).rejected and not wants_sooner(sentence) and (command or LATER.search(sentence)):
        lesson.title, lesson.options = sentence, ordering.steps_after(outline, readings, sentence, command)
    else:
        counts = Counter(term for each in readings for term in each.said.terms)
        about = (terms_of(sentence) | {term for term, count in counts.items() if count > 1}) - topic
        lesson.title, lesson.options = sentence, [[add_rule(outline, sentence, about)]]
