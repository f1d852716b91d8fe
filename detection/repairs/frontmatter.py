"""Making a broken frontmatter valid, with every value kept."""

import re
from collections.abc import Iterator

from ingest.installed.description import is_cut_short
from ingest.installed.frontmatter import line_ending, parse
from ingest.text.lexicon import word_set

_KEY = re.compile(r"([A-Za-z_][\w-]*):(?:[ \t\xa0]|$|(?=true$|false$))")
_KNOWN = word_set("""
    name description when_to_use argument-hint allowed-tools disallowed-tools tools disallowedTools model color skills
    disable-model-invocation user-invocable context agent paths hooks license compatibility metadata version effort
    permissionMode maxTurns mcpServers memory background isolation""")
_OPENING = re.compile(r"(\ufeff?)\s*---[ \t]*\r?\n")
_TEXTS = word_set("name description when_to_use argument-hint license compatibility")  # Only these are ever quoted.
_TOP = 12  # Lines.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f]")


def mended(text: str) -> str:
    """Empty if it cannot be done safely."""
    text = text if "\n" in text else text.replace("\r", "\n")
    opening = _OPENING.match(text)
    if not opening:
        return ""
    lines, newline = text[opening.end() :].splitlines(keepends=True), line_ending(text)
    end = _end_of_block(lines)
    closing = "" if "".join(lines[end : end + 1]).strip() == "---" else f"---{newline}"
    block = "".join(_mended_entry(entry, newline) for entry in _entries(lines[:end]))
    result = f"{opening[1]}---{newline}{block}{closing}{''.join(lines[end:])}"
    document = parse(result)
    return result if document.fields and not document.problem and not stray_keys(result) else ""


def stray_keys(text: str) -> bool:
    """Whether a key stands near the top of the body, where the client does not see it."""
    top = parse(text).body.partition("```")[0].splitlines()[:_TOP]
    return any(key[1] in _KNOWN for line in top if (key := _KEY.match(line)))


def _end_of_block(lines: list[str]) -> int:
    """Its closing line. Where that was forgotten, a later one is a rule in the body, and a heading shows it."""
    closing = next((at for at, line in enumerate(lines) if line.strip() == "---"), None)
    body = (at for at, line in enumerate(lines) if at and re.match("#+ ", line) and not lines[at - 1].strip())
    if closing is not None and next(body, closing) >= closing:
        return closing
    end = 0
    for at, line in enumerate(lines):
        key = _KEY.match(line.rstrip("\r\n"))
        if (key and (at == end or key[1] in _KNOWN)) or (at == end and re.match(r"[ \t]+\S|- ", line)):
            end = at + 1
        elif line.strip():
            break
    return end


def _entries(lines: list[str]) -> Iterator[str]:
    """In a value that runs on without an indent, `user: …` is a line of its text and no key."""
    entry, runs_on = "", False
    for line in lines:
        key = _KEY.match(line.rstrip("\r\n"))
        if (key and (key[1] in _KNOWN or not runs_on)) or (line.startswith("#") and not runs_on):
            yield from [entry] * bool(entry)
            entry, runs_on = "", False
        elif line[0] not in " \t-#\r\n":
            runs_on = True
        entry += line
    yield entry


def _mended_entry(entry: str, newline: str) -> str:
    """A list or a table that is broken stays so: in quotes it would be valid, and mean nothing."""
    spaced = re.sub(r"^([\w-]+):(?:\xa0|(?=true|false))", r"\1: ", _CONTROLS.sub("", entry))
    plain = re.sub(r"(?m)^\t+", lambda tabs: "  " * len(tabs[0]), spaced)
    for attempt in (entry, plain):
        document = parse(alone := f"---\n{attempt}---\n")
        if not document.problem and len(document.fields) <= 1 and not is_cut_short(alone):
            return attempt
    key, _, value = plain.partition(":")
    value = " ".join(re.sub(r"\A\s*[|>][+-]?\s", "", value).split()).replace("---", "—")
    if value[:1] in ("'", '"') and value[0] not in value[1:-1]:
        value = value[1:].removesuffix(value[0])
    quoted = value.replace("'", "''")
    return f"{key}: '{quoted}'{newline}" if key in _TEXTS else plain
