"""The edit that like corrections ask for: a step, a change to a command or a line, or else a rule."""

from collections import Counter
from dataclasses import replace

from detection.refinement import ordering, wording
from detection.refinement.approval import awaited_step, put_a_question, wants_asking
from detection.refinement.cases import Case
from detection.refinement.contesting import given_up
from detection.refinement.deeds import Rewrite, step_name
from detection.refinement.flags import said_flags
from detection.refinement.forms import other_choice, other_number, other_opening, without_example
from detection.refinement.insertion import with_command
from detection.refinement.instructions import PUTS_RIGHT, is_about_the_result, is_english
from detection.refinement.lessons import Lesson, safe_text
from detection.refinement.mentions import mentions_in, rewritten, steps_in
from detection.refinement.moving import without_step
from detection.refinement.neighbours import swapped
from detection.refinement.occasions import Sign
from detection.refinement.outline import Edit, add_rule, apply_edits, marker_of, outline_of
from detection.refinement.overruling import overruled, renumbered
from detection.refinement.readings import Reading, shared_answer, wants_both
from detection.refinement.reordering import reordered
from detection.refinement.replay import is_borne_out, leaves_out, loses_its_purpose, without_those_still_wanted
from detection.refinement.restraint import why_not_added
from detection.refinement.rewrites import (
    as_it_was_run,
    implied_swaps,
    other_file,
    other_tool,
    said_swaps,
    same_arguments,
    seen_rewrites,
)
from detection.refinement.statements import parts_of, read, terms_of
from detection.safety import code_span
from ingest.steps.alternatives import can_stand_in, goes_back
from ingest.text.notions import LATER
from ingest.text.sentences import uncapitalised


def amend(lesson: Lesson, case: Case) -> None:
    """Gives the lesson its options, or the reason why it has none."""
    if sum(each.is_for_now for each in case.readings) * 2 > len(case.readings):
        lesson.held = "They are about the moment. If it should always hold, edit the file."
        return
    if wants_asking(case.readings, case.sentence) and (awaited := awaited_step(case)):
        put_a_question(lesson, case, *awaited)
        return
    if moved := swapped(case) or reordered(case.outline, case.readings):
        lesson.options = [moved]
        return
    command = _new_command(case)
    rewrites = _rewrites(case)
    if command and not _is_own(command, case) and _results_from(command, rewrites, case):
        command = ""
    if not _is_safe(lesson, case, [command, *(" ".join(each.new) for each in rewrites)]):
        return
    complains = command and case.sentence.startswith("No ") and terms_of(case.sentence) <= parts_of(command)
    sentence = "" if complains else case.sentence  # "No changeset" asks for one.
    sentence = sentence or ordering.plain_step(command) * _speaks_for_itself(command, case.readings)
    case = replace(case, sentence=safe_text(lesson, sentence, case.item))
    if options := _overruling(case, command, rewrites):
        lesson.options = options
        return
    only_adds = not any(each.old for each in rewrites)
    rehearses = only_adds and bool(rewrites) and ordering.wants_a_rehearsal(case.readings)
    if case.sentence and only_adds and (rehearses or _comes_first(case, command)):
        lesson.options = ordering.steps_before(case.outline, case.readings, case.sentence, command, rewrites)
    rewrites = [] if rehearses else rewrites  # With its flags for good, the step would never do its work.
    edits = [] if lesson.options else _corrected(case, rewrites, command)
    if edits and not leaves_out(command, edits, case):
        lesson.title = case.sentence or wording.rewrite_sentence(rewrites[0])
        _correct(lesson, case, edits)
    elif why := why_not_added(case, command):
        lesson.held, lesson.options = why, []
    else:
        lesson.title, lesson.options = case.sentence, lesson.options or _additions(case, command)


def _overruling(case: Case, command: str, rewrites: list[Rewrite]) -> list[list[Edit]]:
    """Nothing is given up where a command can be put right."""
    if edits := other_choice(case) or other_opening(case) or (not case.sentence and not command and other_number(case)):
        return [edits]
    replaced = rewritten(case.outline, [each for each in rewrites if each.old and each.new], case.scope)
    if replaced or step_name(command) not in ("", *steps_in(case.outline)):
        return []
    return without_example(case) or ([edits] if (edits := given_up(case)) else [])


def _correct(lesson: Lesson, case: Case, edits: list[Edit]) -> None:
    options = _or_removal(case, edits)
    if not options:
        lesson.held = "It would only repeat the step beside it. Edit it by hand."
    elif edits in options and loses_its_purpose(case, edits):
        lesson.held = "Without its flag, the command would not do what its sentence says. Edit it by hand."
    elif edits in options and not is_borne_out(case.outline, edits, case.readings):
        lesson.held = "The command that it would write is none that was run. Edit it by hand."
    else:
        lesson.options = options


def _new_command(case: Case) -> str:
    """One of the skill's own that nobody asks for is the work going on."""
    command = "" if " then " in case.sentence else ordering.added_command(case.readings, case.sentence)
    task = parts_of(command.partition(" ")[2] or command)
    asked = any(task & parts_of(ordering.without_awaited(each.text)) for each in case.readings)
    twice = sum(step_name(command) in map(step_name, each.occasion.steps) for each in case.readings) > 1
    if is_about_the_result(case.sentence) and not task & parts_of(case.sentence):
        return ""
    bans = read(case.sentence).rejected and not read(case.sentence).wanted and not ordering.is_sooner(case.sentence)
    return "" if _is_own(command, case) and (bans or not (asked and twice)) else command


def _is_own(command: str, case: Case) -> bool:
    return any(each.step == step_name(command) for each in mentions_in(case.outline))


def _results_from(command: str, rewrites: list[Rewrite], case: Case) -> bool:
    """It is one of the skill's, once that is changed."""
    changed = outline_of(apply_edits(case.item.text, rewritten(case.outline, rewrites, case.scope)))
    return any(each.text == command for each in mentions_in(changed))


def _speaks_for_itself(command: str, readings: list[Reading]) -> bool:
    """Two corrections name it. Or one says that a step is missing, and it answered them all."""
    if goes_back(command) and any(each.deed.redone for each in readings):
        return False
    named = sum(bool(parts_of(step_name(command)) & each.terms) for each in readings)
    always = command and shared_answer(readings) & {step_name(command), *command.split()}
    missing = wants_both(readings) or any(each.misses_a_step for each in readings)
    return named > 1 or bool(always and missing and (named or sum(each.redoes for each in readings) > 1))


def _comes_first(case: Case, command: str) -> bool:
    if (
        not command
        and " then " in case.sentence
        and overruled(case.outline, case.sentence, case.rejections, case.topic)
    ):
        return False
    return ordering.comes_first(case.readings, case.sentence.partition(". ")[0], command)


def _rewrites(case: Case) -> list[Rewrite]:
    """What was run shows the exact form of what was said, so it goes first. If it is something else, it goes."""
    if (
        whole := other_tool(case.readings, case.outline)
        or same_arguments(case.readings)
        or other_file(case.readings, case.item.body)
    ):
        return whole
    redone = all(each.objects and each.redoes and not LATER.search(each.text) for each in case.readings)
    surely = redone or all(each.occasion.sign == Sign.CORRECTION for each in case.readings)
    seen = seen_rewrites(case.readings, unexplained=surely and not (case.sentence and is_english(case.sentence)))
    said = (said_swaps(case.readings) or implied_swaps(case.readings, case.item.body))[:1]
    said = [as_it_was_run(each, case.readings) for each in said]
    remote = [each._replace(old=(f"origin/{each.old[0]}",), new=(f"origin/{each.new[0]}",)) for each in said]
    seen += [each for each in remote if each.old[0] in case.item.body]
    if said and rewritten(case.outline, said, case.scope):
        wanted = parts_of(" ".join(said[0].new))
        seen = [each for each in seen if wanted & parts_of(" ".join(each.new))]
        exact = any(set(said[0].old) <= set(each.old) and (each.after or each.old == said[0].old) for each in seen)
        said = said[: not exact and _keeps_commands_whole(said[0], case)]
    return [*seen, *said] or said_flags(case.readings, case.sentence, steps_in(case.outline))


def _keeps_commands_whole(swap: Rewrite, case: Case) -> bool:
    wrong, right = " ".join(swap.old), " ".join(swap.new)
    return can_stand_in(wrong, right) or not any(f"{step} ".startswith(f"{wrong} ") for step in steps_in(case.outline))


def _is_safe(lesson: Lesson, case: Case, commands: list[str]) -> bool:
    """A command goes into the file as it is, or not at all."""
    safe_text(lesson, case.sentence, case.item)
    if any(safe_text(lesson, code_span(each), case.item) != f"`{each}`" for each in commands if each):
        lesson.held = lesson.held or "Its command cannot be copied safely. Edit the file by hand."
    return not lesson.held


def _corrected(case: Case, rewrites: list[Rewrite], command: str) -> list[Edit]:
    """A sentence that explains a banned flag has to go with it."""
    changing = terms_of(" ".join(word for each in rewrites for word in (*each.old, *each.new)))
    about = terms_of(case.sentence) - case.topic - changing
    numeric = any(word.isdigit() for each in rewrites for word in each.old)
    # A plain word means other things elsewhere in the prose, and so does a number.
    commands = rewritten(
        case.outline, rewrites, case.scope._replace(prose=frozenset(about if numeric or about else changing))
    )
    commands = without_those_still_wanted(case.outline, commands, case.readings) if commands[1:] else commands
    if case.sentence in ("", ordering.plain_step(command)) or (commands and any(each.new for each in rewrites)):
        return commands
    prose = renumbered(case.outline, case.sentence) or overruled(
        case.outline, case.sentence, case.rejections, case.topic
    )
    flags = {term for term in read(case.sentence).rejected if term.startswith("-")}
    prose = [each for each in prose if _is_the_line_meant(each, flags, case)]
    elsewhere = prose and prose[0].start not in {*case.outline.code, *(each.start for each in commands)}
    explained = elsewhere and not flags
    return prose if explained or not commands else commands


def _is_the_line_meant(edit: Edit, banned_flags: set[str], case: Case) -> bool:
    """Not if a banned flag stands in another line."""
    misses = (banned_flags & terms_of(case.item.body)) - terms_of(edit.old)
    return not misses and (edit.start in case.outline.code or case.speaks_of(edit.start))


def _or_removal(case: Case, edits: list[Edit]) -> list[list[Edit]]:
    """A step goes if it would only repeat its neighbour. One that would only be a ban goes if the ban does not fit."""
    if len(edits) > 1:
        return [edits]
    [edit], lines = edits, case.outline.lines
    new, removal = _bare(edit.new), without_step(case.outline, edit.start)
    cleans_up = PUTS_RIGHT.match(new) and new == case.sentence  # It would delete what is no longer made.
    if cleans_up or new in map(_bare, (lines[edit.start - 1], *lines[edit.end : edit.end + 1])):
        return [removal] * bool(removal)
    banned = new.removeprefix("# ") == case.sentence and not read(case.sentence).wanted
    return [edits, removal] if banned and removal and read(case.sentence).rejected else [edits]


def _bare(line: str) -> str:
    return line.removeprefix(marker_of(line)).strip()


def _additions(case: Case, command: str) -> list[list[Edit]]:
    sentence = case.sentence
    if not LATER.search(sentence) and not wants_both(case.readings) and step_name(command) in steps_in(case.outline):
        command = ""  # It says how one of the steps is to be done, and asks for no second run.
    step = not read(sentence).rejected and not ordering.is_sooner(sentence) and (command or LATER.search(sentence))
    if step and not ordering.comes_first(case.readings, sentence, command):
        return ordering.steps_after(case.outline, case.readings, sentence, command)
    if step:  # It comes first, but before what is not known.
        sentence = f"First, {with_command(uncapitalised(sentence), command)}"
    counts = Counter(term for each in case.readings for term in each.said.terms)
    about = (terms_of(sentence) | {term for term, count in counts.items() if count > 1}) - case.topic
    return [[add_rule(case.outline, sentence, about)]]
