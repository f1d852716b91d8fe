"""Lines that came with a change and that something else has come to need.

These are the import of AGENTS.md, the lines in git's exclude list, and a line that two rules share. A heading's need
shows in its own file.

Each stays while a later rule needs it, and goes when that one is undone.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from skilldash.models import Change
from skilldash.writer.alignment import Text
from skilldash.writer.reverting import added_keys, has_import, imports
from skilldash.writer.whereabouts import Reader


@dataclass
class Needs:
    users: set[str] = field(default_factory=set)  # For the user's sake, and so for good.
    owed: set[str] = field(default_factory=set)  # For later changes' sake.
    heir: int = 0  # The first of those changes.

    def owe(self, key: str, rows: list[Change]) -> None:
        if rows:
            self.owed.add(key)
            self.heir = min(filter(None, [self.heir, *(row.part_of_id or row.id for row in rows)]))


def import_needs(row: Change, later: list[Change], read: Reader) -> Needs:
    """A later rule in the same file needs it, as does one that would hide AGENTS.md or be hidden with it."""
    needs = Needs()
    rules = [each for each in later if each.kind == Change.Kind.RULE and each.folder == row.folder]
    hiding = [
        each
        for each in rules
        if Path(each.path).name in ("CLAUDE.md", "CLAUDE.local.md")
        and (content := read(each.path)) is not None
        and not has_import(content)
    ]
    hidden = [each for each in rules if Path(each.path).name == "AGENTS.md" and row.before is not None]
    for key in imports(row):
        needs.owe(key, [each for each in rules if each.path == row.path] or hiding + hidden)
    return needs


def last_copies(row: Change, later: Iterable[Change], content: bytes | None) -> set[str]:
    """Its lines that later changes to the file wrote too, and of which no more than their copies are left."""
    theirs: Counter[str] = Counter()
    for each in later:
        before, after = (Counter(Text(text).keys) for text in each.contents)
        theirs += after - before
    left = Counter(Text(content).keys)
    return {key for key in added_keys(row) if 0 < left[key] <= theirs[key]}


def exclusion_needs(row: Change, own: list[Change], later: list[Change], read: Reader) -> Needs:
    """A personal file that stays must not turn up in the next commit. `read` and `later` are as after the undo."""
    needs, project = Needs(), Path(row.path).parents[2]

    def covered(rows: list[Change], key: str) -> list[Change]:
        inside = (each for each in rows if Path(each.path).is_relative_to(project))
        return [
            each
            for each in inside
            if (Path("/") / Path(each.path).relative_to(project)).match(key) and read(each.path) is not None
        ]

    for key in added_keys(row):
        heirs = covered(later, key)
        inherited = {each.path for each in heirs if each.before is None}
        if any(each.before is None and each.path not in inherited for each in covered(own, key)):
            needs.users.add(key)
        else:
            needs.owe(key, heirs)
    return needs
