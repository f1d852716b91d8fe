"""The other files to which the user may have moved what a change wrote."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ingest.clients import CLIENTS
from ingest.installed.instruction_items import instructions_of
from skilldash.models import Change
from skilldash.writer import files
from skilldash.writer.alignment import Text, is_worded
from skilldash.writer.places import project_of
from skilldash.writer.remains import HEADING, as_written, is_alike
from skilldash.writer.reverting import added_keys, imports

Reader = Callable[[str], bytes | None]
_SAME_FILE = 0.75  # Of its lines. Two skills from one template share their headings and little more.


class Move(NamedTuple):
    row: Change  # Unsaved: the change as if it had been made to the other file.
    keep: set[str]  # The lines there that did not come from it.


def lookalikes(row: Change) -> dict[str, list[str]]:
    """By file, what is like the change already when it is written, and so is never taken for it."""
    found: dict[str, list[str]] = {}
    for path, text in _other_files(row, lambda path: files.read(Path(path))):
        if row.kind != Change.Kind.RULE:
            found |= {path: []} if _is_same_file(row, text) else {}
        elif alike := _like(_statements(row), text) | added_keys(row).intersection(text.keys):
            found[path] = sorted(alike)
    return found


def moves(row: Change, read: Reader, left: bytes | None) -> list[Move]:
    """`left` is what its own file holds. A copy of what still stands there is the user's."""
    if left == row.after:
        return []
    return list(_moved_lines(row, read, left) if row.kind == Change.Kind.RULE else _renamed(row, read, left))


def _moved_lines(row: Change, read: Reader, left: bytes | None) -> Iterator[Move]:
    before, after = map(Text, row.contents)
    staying = added_keys(row).intersection(as_written(before, after, Text(left), set()).keys)
    if not (missing := _statements(row) - staying):
        return
    others = dict(_other_files(row, read))
    earlier = {path: set(keys) for path, keys in (row.lookalikes or {}).items()}
    wandering = {key for path, keys in earlier.items() for key in keys.difference(others.get(path, Text(None)).keys)}
    rules = Change.objects.filter(kind=Change.Kind.RULE, state=Change.State.WRITTEN)
    rules = rules.exclude(id__in=[each.id for each in (row.part_of or row).with_parts()])
    nearby = {key for each in rules.filter(path=row.path) for key in _statements(each)}
    for path, text in others.items():
        keep = staying | imports(row) | wandering | nearby | earlier.get(path, set())
        keep |= {key for each in rules.to_file(Path(path)) for key in _statements(each)}
        written, trimmings = as_written(before, after, text, keep), added_keys(row) - _statements(row)
        if moved := _like(missing, written) - keep - trimmings - set(before.keys):
            yield Move(_at(row, path), keep | _apart(trimmings, moved, written))


def _apart(trimmings: set[str], moved: set[str], text: Text) -> set[str]:
    """A heading or a line of code came with the rule only if nothing else stands between the two."""
    runs = (set(run) for _, run in groupby(filter(is_worded, text.keys), (trimmings | moved).__contains__))
    return trimmings.difference(*(run for run in runs if run & moved))


def _renamed(row: Change, read: Reader, left: bytes | None) -> Iterator[Move]:
    """An instruction file may leave a stub behind. Any other that is still there has only been copied."""
    ours, text = added_keys(row), Text(left)
    if _is_same_file(row, text) or (ours and ours <= set(text.keys)) or (left and _is_in_library(Path(row.path))):
        return
    made = Change.objects.filter(state=Change.State.WRITTEN, before=None)
    for path, text in _other_files(row, read):
        if path not in (row.lookalikes or ()) and _is_same_file(row, text) and not made.to_file(Path(path)).exists():
            yield Move(_at(row, path), set())


def _other_files(row: Change, read: Reader) -> Iterator[tuple[str, Text]]:
    for path in _places(row):
        with suppress(OSError):
            if files.real(path) != files.real(Path(row.path)) and (content := read(str(path))):
                yield str(path), Text(content)


def _places(row: Change) -> list[Path]:
    """The instruction files of its project and of the user, or else the skills, agents or commands beside it."""
    path, project = Path(row.path), project_of(row)
    if row.is_link or row.after is None or path.suffix != ".md":
        return []
    if path.name == "SKILL.md":
        beside = path.parent.parent.glob("*/SKILL.md")
    elif _is_in_library(path):
        beside = path.parent.glob("*.md")
    elif row.kind in (Change.Kind.NEW, Change.Kind.SHARE):
        return []
    else:
        items = instructions_of([str(project)] if project else [], CLIENTS)
        ours = (each for each in items if not each.project or (project and each.path.is_relative_to(project)))
        return [each.path for each in ours if not each.kept and not (each.project and each.linked_outside)]
    return sorted(each for each in beside if files.real(each).is_relative_to(files.real(Path(row.folder))))


def _is_in_library(path: Path) -> bool:
    return path.name == "SKILL.md" or path.parent.name in ("agents", "commands")


def _statements(row: Change) -> set[str]:
    """What a rule says. Its heading, its import and its code could be anybody's."""
    said, is_code = set(), False
    for key in Text(row.contents[1]).keys:
        is_code ^= key.startswith(("```", "~~~"))
        if not is_code and not HEADING.match(key):
            said.add(key)
    return set() if row.is_exclusion else said & added_keys(row) - imports(row)


def _like(ours: set[str], text: Text) -> set[str]:
    return {key for key in text.keys if is_worded(key) and any(is_alike(each, key) for each in ours)}


def _is_same_file(row: Change, text: Text) -> bool:
    keys = set(filter(is_worded, Text(row.contents[1]).keys))
    return len(keys.intersection(text.keys)) >= max(1, _SAME_FILE * len(keys))


def _at(row: Change, path: str) -> Change:
    """The other file is the user's own, and stays even if nothing is left in it."""
    before, after = row.contents
    before = before or b"" if row.kind == Change.Kind.RULE else before
    return Change(id=row.id, kind=row.kind, path=path, folder=row.folder, before=before, after=after)
