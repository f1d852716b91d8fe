"""What an `exec` script does, as far as its string literals tell. It is never run."""

import json
import re
from typing import NamedTuple

_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_TOKEN = re.compile(
    rf"""tools\.(?P<tool>\w+)\s*\(|(?<![\w$])["']?(?P<key>cmd|workdir|session_id|sandbox_permissions|justification)["']?"""
    rf"""\s*:\s*(?P<value>{_STRING}|\d+)(?P<joined>\s*\+)?|(?P<string>{_STRING})|//[^\n]*""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_LONGEST = 2**20


class Script(NamedTuple):
    tools: list[str]  # One for each place where a tool is called.
    commands: list[str]
    patch: str
    arguments: dict[str, str]  # The first value of each.


def parse_script(source: str) -> Script:
    tools, commands, patches = [], [], []
    arguments: dict[str, str] = {}
    for found in _TOKEN.finditer(source, 0, _LONGEST):
        if found["tool"]:
            tools.append(found["tool"])
        elif found["key"] == "cmd":
            if not found["joined"] and not (found["value"][0] == "`" and "${" in found["value"]):
                commands.append(_unquoted(found["value"]))
        elif found["key"]:
            arguments.setdefault(found["key"], _unquoted(found["value"]))
        elif found["string"] and "*** Begin Patch" in found["string"][:40]:
            patches.append(_unquoted(found["string"]))
    return Script(tools, commands, "\n".join(patches), arguments)


def _unquoted(literal: str) -> str:
    if literal.isdigit():
        return literal
    try:
        text = str(json.loads(literal, strict=False))
    except ValueError:
        return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), literal[1:-1])
    return text if text.isascii() else text.encode(errors="replace").decode()
