"""What no edit may do to a file, however it came about."""

from detection.refinement.amendments.candidates import Kind
from detection.refinement.document.passages import skill_of
from detection.safety.findings import LOAD_TIME, Level, inspect

_KEEP_EVERY_COMMAND = (Kind.ADD, Kind.ASK, Kind.MOVE)


def is_sound(before: str, after: str, kind: Kind) -> bool:
    """Harmless words can make a dangerous command together, and nothing from a session may run as a skill loads."""
    if after in ("", before) or (after.count("**") - before.count("**")) % 2:
        return False
    if _dangers(after) > _dangers(before) or not set(LOAD_TIME.findall(after)) <= set(LOAD_TIME.findall(before)):
        return False
    old, new = ({each.words for each in skill_of(text).root.commands} for text in (before, after))
    return kind not in _KEEP_EVERY_COMMAND or old <= new


def _dangers(text: str) -> int:
    return sum(each.level == Level.DANGER for each in inspect(text))
