"""What a file names has moved on: a command keeps failing where another works, or a path is gone."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from detection.refinement.lessons import Lesson, LessonKind, safe_text
from detection.refinement.occasions import Occasion
from detection.refinement.outline import Edit, Outline, marker_of, named_commands, outline_of, substitutions
from detection.refinement.paths import gone_paths
from detection.safety import code_span
from ingest.installed import Installed
from ingest.text.lexicon import INSTRUCTION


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


def path_lessons(item: Installed, misses: Sequence[Occasion]) -> Iterator[Lesson]:
    outline = outline_of(item.text)
    for path in gone_paths(item):
        evidence = [each for each in misses if each.before == path]
        places = Counter(
            each.after for each in evidence if each.after and os.path.exists(f"{item.project}/{each.after}")
        )
        if len(places) == 1:
            [place] = places
            title, edits = f"{code_span(path)} is now {code_span(place)}.", _moved(outline, path, place)
        else:
            title, edits = f"{code_span(path)} is gone.", [] if places else _unlisted(outline, path)
        held = "" if edits else "What should stand in its place is not clear. Edit the file by hand."
        yield from [Lesson(LessonKind.PATH, title, evidence, [edits] * bool(edits), held=held)] * bool(evidence)


def _moved(outline: Outline, path: str, place: str) -> list[Edit]:
    named = re.compile(rf"(?<![\w./-])(\./)?{re.escape(path)}" + ("" if path.endswith("/") else r"(?![\w-]|\.\w)"))
    lines = ((index, line, named.sub(lambda found: (found[1] or "") + place, line)) for index, line in outline.body())
    return [outline.replace(index, new) for index, old, new in lines if new != old]


def _unlisted(outline: Outline, path: str) -> list[Edit]:
    """Only where it has an item or a row of its own, in a list of what is where."""
    edits = []
    for index, line in (each for each in outline.body() if path in each[1]):
        entry = line.removeprefix(marker_of(line) if not line.lstrip()[:1].isdigit() else "").lstrip("| *")
        following = "".join(outline.lines[index + 1 : index + 2])
        alone = entry != line and line.count("`") == 2 and not (following.strip() and following[0].isspace())
        if not (alone and re.match(rf"`{re.escape(path)}`\**\s*(?:[:|—–-]|$)", entry)) or INSTRUCTION.search(entry):
            return []
        edits.append(Edit(index, index + 1, line, ""))
    return edits
