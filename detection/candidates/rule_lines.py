"""Adding lines to an instruction file. Bytes are only inserted; none is changed."""

import codecs
import re

from detection.safety.markdown import Line, Part, read_statements
from ingest.clients import CLIENTS
from ingest.installed.frontmatter import line_ending
from ingest.installed.markup import read_markup

HEADING = "## Standing rules"

_ANY_HEADING = re.compile(r"\ufeff?#{1,6} ")
_LIST = re.compile(r"\ufeff?[-*+] |\s+\S")
# Tools mark what is theirs with a comment or a tag, and write over all of it.
_MARKER = re.compile(r"\ufeff? {0,3}(?:<[!/a-zA-Z](?![\w+.-]*[:@][^ ]*>)|\[//\]: #)")
_COMMENT = re.compile(r"\ufeff? {0,3}<!--")
_START = re.compile(r"(?i)(?<![a-z])(?:start|begin)(?![a-z])")
_END = re.compile(r"(?i)(?<![a-z])end(?![a-z])|<!-- */")
_ITEM = re.compile(r"\A(?![-*+] )|^[-*+] ", re.MULTILINE)
_ADDRESS = re.compile(rf"^([-*+] )?In (?:{'|'.join(re.escape(each.name) for each in CLIENTS.values())}) only: ")


def addressed(rule: str, client: str) -> str:
    """For a file that other agents read too."""
    return _ITEM.sub(lambda item: f"{item[0]}In {CLIENTS[client].name} only: ", rule)


def plain_lines(text: str) -> set[str]:
    """Stripped, and no longer addressed."""
    return {_ADDRESS.sub(r"\1", line.strip()) for line in text.splitlines()} - {""}


def add_rule(before: bytes | None, rule: str) -> bytes:
    """In a file with headings, rules get a section of their own: they do not belong to whichever comes last."""
    codec, errors = _codec(before or b"")
    text = (before or b"").decode(codec, errors)
    lines = read_statements(text)
    free, limit = _free_lines(lines)
    own = next((line.number for line in free if line.text.strip("\ufeff \t\r") == HEADING), None)
    added = rule.replace("\r\n", "\n").strip("\n") + "\n"
    if own:
        ends = (line.number for line in lines if line.number > own and _ends_a_section(line))
        limit = min(filter(None, (next(ends, None), limit)), default=None)
    elif any(line.part is Part.PROSE and _ANY_HEADING.match(line.text) for line in lines):
        added = f"{HEADING}\n\n{added}"
    return _inserted(text, added, limit).encode(codec, errors)


def add_paragraph(text: str, paragraph: str) -> str:
    """At the end, or else before a code block, comment or tool's block that is never closed."""
    return _inserted(text, paragraph + "\n", _free_lines(read_statements(text))[1])


def holds_rule(content: bytes | None, rule: str) -> bool:
    """Lines in a comment do not count: the model never sees them."""
    text = read_markup((content or b"").decode(*_codec(content or b"")).removeprefix("\ufeff")).text
    return bool(wanted := plain_lines(rule)) and wanted <= plain_lines(text)


def _codec(content: bytes) -> tuple[str, str]:
    """One that gives the same bytes back. Windows PowerShell writes UTF-16."""
    if content.startswith(codecs.BOM_UTF16_LE) and len(content) % 2 == 0:
        return "utf-16-le", "surrogatepass"
    return "utf-8", "surrogateescape"


def _free_lines(lines: list[Line]) -> tuple[list[Line], int | None]:
    """Those outside code, comments and tools' blocks; and where one of these begins that is still open at the end."""
    free, opened, depth, in_comment = [], None, 0, False
    for line in lines:
        is_marker = not in_comment and line.part is Part.PROSE and bool(_COMMENT.match(line.text))
        if is_marker and _END.search(line.text):
            depth = max(depth - 1, 0)
        elif is_marker and _START.search(line.text):
            depth += 1
        in_comment = (in_comment or is_marker) and "-->" not in line.text
        in_code = line.part in (Part.OPENING, Part.CODE)
        opened = (opened or line.number) if depth or in_comment or in_code else None
        if not opened and line.part is Part.PROSE:
            free.append(line)
    return free, opened


def _ends_a_section(line: Line) -> bool:
    return line.part is Part.PROSE and bool(_ANY_HEADING.match(line.text) or _MARKER.match(line.text))


def _inserted(text: str, added: str, before_line: int | None) -> str:
    """After the last text above that line; with none, at the end."""
    at = len(text)
    if before_line:
        above = "\n".join(text.split("\n")[: before_line - 1]).rstrip()
        at = text.index("\n", len(above)) + 1 if above.strip("\ufeff") else int(text.startswith("\ufeff"))
    gap = "\n" if text[at:].partition("\n")[0].strip() else ""
    return text[:at] + (_separator(text[:at], added) + added + gap).replace("\n", line_ending(text)) + text[at:]


def _separator(above: str, added: str) -> str:
    if not above.strip("\ufeff"):
        return ""
    *_, previous, last = ["", *above.split("\n")]
    line_break, line = ("\n", last) if last else ("", previous)
    continues_list = _LIST.match(line) and _LIST.match(added)
    return line_break if continues_list or not line.strip() else line_break + "\n"
