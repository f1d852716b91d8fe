"""A step that the user keeps asking for right after the skill."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from detection.evidence.commands import usual_command
from detection.refinement.document.commands import step_name
from detection.refinement.instructions import as_sentence, best_instruction, is_english, is_instruction, requests_in
from detection.refinement.lessons import Lesson, LessonKind, gather, safe_text
from detection.refinement.occasions import Occasion
from detection.refinement.outline import add_step, named_commands, outline_of, says_already
from detection.refinement.statements import parts_of, read, supports, terms_of
from detection.safety import code_span
from ingest.installed import Installed
from ingest.steps.alternatives import mends
from ingest.steps.programs import is_look
from ingest.steps.purposes import purpose_of

_USUAL = 0.2  # Asked for after fewer of its uses than this, a step is not part of the job.
_OBJECTION = re.compile(r"(?i)\b(?:no|not|never|don'?t|stop|only|instead|wrong)\b")
_APPROVAL = re.compile(r"(?i)(?:go|do|fix|implement|apply|try|start|finish|address|make|use)\b")


def follow_up_lessons(
    item: Installed, follow_ups: Sequence[Occasion], uses: Sequence[Occasion], needed: int
) -> Iterator[Lesson]:
    asked = {each.turn_uuid: _request(each.text) for each in follow_ups}

    def follows(other: Occasion, leader: Occasion) -> bool:
        if other.text.startswith("/") or leader.text.startswith("/"):
            return other.text == leader.text
        one, another = read(asked[other.turn_uuid]), read(asked[leader.turn_uuid])
        same_work = bool(_commands(leader)) and _commands(other).keys() == _commands(leader).keys()
        return supports(one, another, set()) or (same_work and bool(one.terms & terms_of(" ".join(_commands(leader)))))

    for group in gather([each for each in follow_ups if asked[each.turn_uuid]], follows):
        lesson = Lesson(LessonKind.FOLLOW_UP, _sentence(group, [asked[each.turn_uuid] for each in group]), group)
        if len(group) >= needed:
            _apply(lesson, item, sum(use.at >= min(each.at for each in group) for use in uses) + 1)
        yield lesson


def _request(text: str) -> str:
    """Empty for an answer, a go-ahead, a piece of news or an objection."""
    if text.startswith("/"):
        return text
    if _OBJECTION.search(text):
        return ""
    requests = (each for each in requests_in(text) if is_instruction(each) or not is_english(each))
    return ". ".join(each for each in requests if terms_of(each) and not _APPROVAL.match(each))


def _commands(follow_up: Occasion) -> dict[str, str]:
    """By the name of the step."""
    return {step_name(each): each for each in follow_up.steps if not is_look(step_name(each)) and not mends(each)}


def _usual_commands(group: list[Occasion]) -> list[str]:
    """Those of two turns in three, each in the form that most had."""
    counts = Counter(step for each in group for step in _commands(each))
    steps = [step for step, count in counts.items() if count * 3 >= len(group) * 2][:3]
    return [
        usual_command((each.turn_uuid, _commands(each)[step]) for each in group if step in _commands(each))
        for step in steps
    ]


def _sentence(group: list[Occasion], requests: list[str]) -> str:
    if requests[0].startswith("/"):
        return f"Use the {code_span(requests[0][1:])} skill."
    sentence = as_sentence(best_instruction(requests) or requests[0])
    asked = (
        each for each in _usual_commands(group) if not purpose_of(each).check or parts_of(each) & parts_of(sentence)
    )
    usual = [command for command in asked if command not in sentence]
    return f"{sentence[:-1]} ({', '.join(map(code_span, usual))}){sentence[-1]}" if usual else sentence


def _apply(lesson: Lesson, item: Installed, uses: int) -> None:
    outline = outline_of(item.text)
    commands = [each.partition(" <")[0].partition(' "')[0] for each in _usual_commands(lesson.evidence)]
    named = named_commands(item.body)
    if len(lesson.evidence) < _USUAL * uses:
        lesson.held = f"You asked for it after only {len(lesson.evidence)} of {uses} uses."
    elif not commands and not is_english(lesson.title):
        lesson.held = "Nothing shows that these ask for one step. Edit the file to add it in your own words."
    elif line := says_already(outline, read(lesson.title.partition(" (`")[0])):
        lesson.held = f"Line {line} already says so."
    elif commands and all(any(each.startswith(command) for each in named) for command in commands):
        lesson.held = "The file already names these commands."
    elif sentence := safe_text(lesson, lesson.title, item):
        lesson.options = [[add_step(outline, sentence)]]
