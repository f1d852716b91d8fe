"""A command that the skill names now keeps failing, and another keeps working in its place."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from detection.refinement.lessons import Lesson, LessonKind, safe_text
from detection.refinement.occasions import Occasion
from detection.refinement.outline import named_commands, outline_of, substitutions
from detection.safety import code_span
from ingest.installed import Installed


def drift_lessons(item: Installed, failures: Sequence[Occasion], successes: Sequence[Occasion]) -> Iterator[Lesson]:
    named = named_commands(item.body)
    last_worked = {each.before: each.at for each in sorted(successes, key=lambda each: each.at)}
    groups: dict[tuple[str, str], list[Occasion]] = defaultdict(list)
    for each in failures:
        if each.before in named and each.at > last_worked.get(each.before, 0):
            groups[each.before, each.after].append(each)
    for (wrong, right), evidence in sorted(groups.items(), key=lambda group: -len(group[1])):
        lesson = Lesson(LessonKind.DRIFT, f"Run {code_span(right)} instead of {code_span(wrong)}.", evidence)
        if right in named:
            lesson.held = "The file already names the command that works."
        elif safe_text(lesson, code_span(right), item) == f"`{right}`":
            lesson.options = [edits] if (edits := substitutions(outline_of(item.text), wrong, right, set())) else []
        if not lesson.options and not lesson.held:
            lesson.held = "The command cannot be swapped safely. Edit the file by hand."
        yield lesson
