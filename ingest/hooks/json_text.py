"""Adding to and removing from valid JSON as text, so that the author's layout survives."""

import codecs
import json
import re
from typing import Any, NamedTuple

Location = tuple[str | int, ...]  # The keys and indexes that lead to a value.

_DECODER = json.JSONDecoder()
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"\n([ \t]+)\S")


class _Member(NamedTuple):
    name: str | int
    start: int  # Of its key, if it has one.
    value: int
    end: int


def append(text: str, place: Location, value: object, *, key: str | None = None) -> str:
    """Add a last member to the array or object at `place`."""
    opening = _find(text, place)
    members, closing = _members(text, opening)
    newline = "\r\n" if "\r\n" in text else "\n"
    unit = found[1] if (found := _INDENT.search(text)) else "  "
    label = "" if key is None else f"{json.dumps(key)}: "
    gap = text[opening + 1 : members[0].start] if members else ""
    on_one_line = "\n" not in gap if members else bool(place) and "\n" not in text.strip()
    if on_one_line:
        at, comma = (members[-1].end, ", ") if members else (opening + 1, "")
        return f"{text[:at]}{comma}{label}{json.dumps(value, ensure_ascii=False)}{text[at:]}"
    line = text[text.rfind("\n", 0, opening) + 1 : opening]
    outer = line[: len(line) - len(line.lstrip(" \t"))]
    inner = gap.rpartition("\n")[2] if members else outer + unit
    added = f"\n{label}{json.dumps(value, indent=unit, ensure_ascii=False)}".replace("\n", newline + inner)
    if members:
        return f"{text[: members[-1].end]},{added}{text[members[-1].end :]}"
    return f"{text[: opening + 1]}{added}{newline}{outer}{text[closing:]}"


def remove(text: str, place: Location) -> str:
    opening = _find(text, place[:-1])
    members, closing = _members(text, opening)
    index = _index(members, place[-1])
    if len(members) == 1:
        start, end = opening + 1, closing
    elif index:
        start, end = members[index - 1].end, members[index].end
    else:
        start, end = members[0].start, members[1].start
    return text[:start] + text[end:]


def value_at(value: Any, place: Location) -> Any:
    for step in place:
        value = value[step]
    return value


def encoded_like(content: bytes, text: str) -> bytes:
    return (codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b"") + text.encode()


def _find(text: str, place: Location) -> int:
    at = _skip(text, 0)
    for name in place:
        members, _ = _members(text, at)
        at = members[_index(members, name)].value
    return at


def _index(members: list[_Member], name: str | int) -> int:
    """Of a repeated key the last counts, as it does for the client."""
    return max(index for index, member in enumerate(members) if member.name == name)


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the array or object that opens there, and where it closes."""
    members: list[_Member] = []
    at = _skip(text, opening + 1)
    while text[at] not in "]}":
        start, name = at, len(members)
        if text[opening] == "{":
            name, after = _DECODER.raw_decode(text, at)
            at = _skip(text, after)
        _, end = _DECODER.raw_decode(text, at)
        members.append(_Member(name, start, at, end))
        at = _skip(text, end)
    return members, at


def _skip(text: str, at: int) -> int:
    between = _BETWEEN.match(text, at)
    return between.end() if between else at
