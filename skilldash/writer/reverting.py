"""What one file would hold without one change."""

import re
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from skilldash.models import Change
from skilldash.writer.alignment import Text, new_keys
from skilldash.writer.handlers import revert_handlers
from skilldash.writer.lines import revert_lines

_IMPORT = re.compile(r"@(?:\S*/)?AGENTS\.md")
_IMPORTERS = (Change.Kind.RULE, Change.Kind.REPAIR)


class Reverted(NamedTuple):
    content: bytes | None
    edited: bool = False  # Some of the change is still in it, mixed with what somebody wrote since.


def revert(row: Change, content: bytes | None, keep: Set[str] = frozenset()) -> Reverted:
    """Lines with a key in `keep` stay."""
    before, after = row.contents
    if content == after and not keep:
        return Reverted(before)
    if content is None or content == before:
        return Reverted(content)
    if after is not None and is_settings(row):
        return Reverted(*revert_handlers(before, after, content, Path(row.path)))
    if not is_by_line(row):
        return Reverted(before) if after is not None and _same_lines(content, after) else Reverted(content, edited=True)
    reverted = _by_line(row, content, keep)
    if before is None and reverted.content is not None and imports(row):
        # The file is staying, and without its import it would hide AGENTS.md from Claude Code.
        return _by_line(row, content, {*keep, *imports(row)})
    return reverted


def is_in(row: Change, content: bytes | None) -> bool:
    """Whether any of the change is, as written or edited. An emptied file that it made does not count."""
    reverted = revert(row, content)
    if reverted.content is None and content != row.after:
        return bool((content or b"").strip(b"{} \t\r\n"))
    return reverted != Reverted(content)


def is_settings(row: Change) -> bool:
    return row.kind in (Change.Kind.HOOKS, Change.Kind.GUARD) and Path(row.path).name.startswith("settings.")


def is_by_line(row: Change) -> bool:
    """Otherwise only as a whole: a new skill less its own lines is no skill, and JSON less some lines is no JSON."""
    if row.after is None or row.path.endswith(".json"):
        return False
    return row.before is not None or row.kind == Change.Kind.RULE or row.is_exclusion


def added_keys(row: Change) -> set[str]:
    return new_keys(*map(Text, row.contents))


def imports(row: Change) -> set[str]:
    """The lines by which a rule or a repair keeps AGENTS.md loading."""
    return set(filter(_IMPORT.fullmatch, added_keys(row))) if row.kind in _IMPORTERS else set()


def has_import(content: bytes | None) -> bool:
    return any(map(_IMPORT.fullmatch, Text(content).keys))


def _by_line(row: Change, content: bytes, keep: Set[str]) -> Reverted:
    (before, after), current = map(Text, row.contents), Text(content)
    text, edited = revert_lines(before, after, current, keep)
    if row.before is None and not text.strip():
        return Reverted(None, edited)
    if row.kind != Change.Kind.RULE and current.mark == after.mark:  # Later rules need an encoding that a rule brought.
        current = before
    with suppress(UnicodeError):
        only_line_endings = before.mark == after.mark and _same_lines(*row.contents) and row.before != row.after
        return Reverted(current.encode(text), edited or only_line_endings)
    return Reverted(content, edited=True)


def _same_lines(one: bytes | None, other: bytes | None) -> bool:
    """Git and editors change line endings by themselves."""
    first, second = ([line.rstrip("\r\n") for line in Text(each).lines] for each in (one, other))
    return first == second
