"""Reading a file's frontmatter however broken it is, and changing one value without touching another byte."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import yaml

from ingest.errors import UserError

# As in the client, three hyphens end it even in the middle of a line.
_BLOCK = re.compile(r"\A\ufeff?---[ \t]*\r?\n(?P<yaml>.*?)---[ \t]*(?:\r?\n)?", re.DOTALL)
_OPENING = re.compile(r"\A\ufeff?\s*---")
# The client tries again with such a value in quotes, so `description: Fix: anything` works there.
_UNQUOTED = re.compile(r"^[A-Za-z_-]+:[ \t]+(?P<value>[^\s\"'|>](?:[^\r\n]*[^ \t\r\n])?)[ \t]*\r?$", re.MULTILINE)
_SPECIAL = re.compile(r"[{}\[\]*&#!|>%@`]|: |:$")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LONGEST = 50_000  # Characters. PyYAML takes up to a second for this many.
_ERRORS = (yaml.YAMLError, RecursionError)


class _Loader(yaml.SafeLoader):
    """Only a few aliases are followed: nested ones can describe more data than fits in memory."""

    aliases = 0

    def fetch_flow_collection_start(self, token: Any) -> None:
        if self.flow_level >= 20:  # The scanner slows down with every open bracket.
            raise yaml.YAMLError("it is nested too deeply")
        super().fetch_flow_collection_start(token)

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.aliases > 10:
            raise yaml.YAMLError("it has too many aliases")
        return super().compose_node(parent, index)


@dataclass(frozen=True)
class Document:
    body: str
    body_start: int = 0
    fields: dict[str, Any] = field(default_factory=dict)  # Every scalar is a string, as it was written.
    problem: str = ""  # Why the frontmatter is not valid YAML. `fields` holds what the client still gets from it.

    def string(self, key: str) -> str:
        value = self.fields.get(key)
        return " ".join(value.split()) if isinstance(value, str) else ""


def parse(text: str) -> Document:
    block = _BLOCK.match(text)
    if not block:
        opened = _OPENING.match(text)
        problem = "The frontmatter must start on the first line and end with a line of ---." if opened else ""
        if opened and text[opened.end() :].startswith("\r") and "\n" not in text:
            problem = "Its lines end with a bare carriage return, so no frontmatter is found."
        return Document(text.removeprefix("\ufeff"), int(text.startswith("\ufeff")), problem=problem)
    body, problem = text[block.end() :], ""
    if len(block["yaml"]) > _LONGEST:
        return Document(body, block.end(), problem=f"The frontmatter has over {_LONGEST:,} characters.")
    if block["yaml"][-1:] not in ("", "\n"):
        line = block["yaml"].count("\n") + 2
        problem = f"The --- in line {line} ends the frontmatter there."
    for source in (block["yaml"], _requoted(_COLOUR.sub("", block["yaml"]))):
        try:
            return Document(body, block.end(), _fields(source), problem)
        except _ERRORS as error:
            problem = problem or _explain(error, source)
    return Document(body, block.end(), problem=problem)


def line_ending(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def set_field(text: str, key: str, value: str) -> str:
    """Give a top-level key a one-line value, in the style that it has. Only the old value's span is replaced."""
    newline, value = line_ending(text), " ".join(value.split())
    document, block = parse(text), _BLOCK.match(text)
    if "---" in value:
        raise UserError(f"The {key} cannot hold ---, which would end the frontmatter.")
    if not block and not document.problem:
        start = document.body_start
        return f"{text[:start]}---{newline}{key}: {_spellings(value, None)[0]}{newline}---{newline}{text[start:]}"
    expected = {**document.fields, key: value}
    if block and (document.fields or not document.problem):
        for source in _rewrites(block["yaml"], key, value, newline):
            changed = text[: block.start("yaml")] + source + text[block.end("yaml") :]
            after = parse(changed)
            if after.body == document.body and {**after.fields, key: after.string(key)} == expected:
                return changed
    raise UserError(f"The frontmatter is too broken to change its {key}; mend it by hand first.")


def _rewrites(source: str, key: str, value: str, newline: str) -> list[str]:
    """Ways to write the new value, the least disturbing first."""
    span = _span(source, key)
    if not span and re.search(rf"(?m)^{re.escape(key)}:", source):
        return []
    if not span:
        return [f"{source}{key}: {spelling}{newline}" for spelling in _spellings(value, None)]
    start, end, style = span
    spellings = _spellings(value, style)
    if style in (">", "|") and (lines := re.match(r"[^\n]*\n\s*?( +)(?=\S)", source[start:end])):
        spellings.insert(0, lines[0] + _wrapped(value, source[start:end], newline + lines[1]))
    elif lines := re.search(r"\n( +)\S", source[start:end]):
        spellings.insert(0, _wrapped(spellings[0], source[start:end], newline + lines[1]))
    gap = " " if source[:start].endswith(":") else ""
    return [source[:start] + gap + spelling + source[end:] for spelling in spellings]


def _span(source: str, key: str) -> tuple[int, int, str | None] | None:
    """Where a value is written, and its style. Values that only the client can read are masked to find it."""
    for attempt in (source, _requoted(source, masked=True)):
        with suppress(*_ERRORS):
            nodes = [node for name, node in _entries(attempt) if name.value == key]
            if not nodes:
                return None
            start, end = nodes[-1].start_mark.index, nodes[-1].end_mark.index
            return start, start + len(source[start:end].rstrip()), getattr(nodes[-1], "style", None)
    return None


def _wrapped(value: str, old: str, line_break: str) -> str:
    """Lines break where they did for as long as the words are the same, and at the same width from there on."""
    old_lines = [line.strip() for line in old.splitlines()[old[0] in ">|" :] if line.strip()]
    width = max([72, *map(len, old_lines)])
    lines = []
    for line in old_lines[:-1]:
        if not value.startswith(f"{line} "):
            break
        lines.append(line)
        value = value[len(line) + 1 :]
    first, *words = value.split(" ")
    lines.append(first)
    for word in words:
        if len(lines[-1]) + len(word) < width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return line_break.join(lines)


def _spellings(value: str, style: str | None) -> list[str]:
    def dumped(style: str | None) -> str:
        line = yaml.safe_dump({"k": value}, default_style=style, allow_unicode=True, width=sys.maxsize)
        return line.partition(": ")[2].rstrip("\n")

    preferred = dumped(style if style in ("'", '"') else None)
    return [preferred, dumped('"')]


def _entries(source: str) -> list[tuple[Any, Any]]:
    try:
        root = yaml.compose(source, _Loader)
    except (ValueError, OverflowError):  # PyYAML does not check the range of a `\U` escape.
        raise yaml.YAMLError("it has a number or an escape that is out of range") from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise yaml.YAMLError("it is not a list of keys and values")
    return list(root.value) if root else []


def _fields(source: str) -> dict[str, Any]:
    return {str(_plain(key)): _plain(node) for key, node in _entries(source)}


def _plain(node: Any) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {str(_plain(key)): _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_plain(each) for each in node.value]
    return "" if node.tag.endswith(":null") else node.value.encode(errors="replace").decode()


def _requoted(source: str, *, masked: bool = False) -> str:
    def quote(line: re.Match[str]) -> str:
        value = line["value"]
        if not _SPECIAL.search(value) or re.fullmatch(r"\[[^\[\]]*\]", value):
            return line[0]
        quoted = "x" * len(value) if masked else "'" + value.replace("'", "''") + "'"
        return source[line.start() : line.start("value")] + quoted + source[line.end("value") : line.end()]

    return re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), _UNQUOTED.sub(quote, source))


def _explain(error: Exception, source: str) -> str:
    if odd := re.search(r"(?m)^[\w-]+:\xa0|[\x00-\x08\x0e-\x1f]", source):
        line = source.count("\n", 0, odd.start()) + 2
        return f"Line {line} has a {'no-break space after its colon' if odd[0][1:] else 'control character'}."
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"Line {error.problem_mark.line + 2} is not valid YAML: {error.problem}."
    reason = "it is nested too deeply" if isinstance(error, RecursionError) else str(error).splitlines()[0]
    return f"The frontmatter is not valid YAML: {reason}."
