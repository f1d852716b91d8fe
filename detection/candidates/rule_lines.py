"""Adding a rule to an instruction file. Bytes are only inserted; none is changed."""

import codecs
import re

from detection.safety.markdown import Part, read_statements
from ingest.installed.frontmatter import line_ending

HEADING = "## Standing rules"

_ANY_HEADING = re.compile(r"\ufeff?#{1,6} ")
_LIST = re.compile(r"\ufeff?[-*+] |\s+\S")


def add_rule(before: bytes | None, rule: str) -> bytes:
    """In a file with headings, rules get a section of their own: they do not belong to whichever comes last."""
    codec, errors = _codec(before or b"")
    text = (before or b"").decode(codec, errors)
    lines = [line for line in read_statements(text) if line.part is Part.PROSE]
    headings = {line.number: line.text.strip() for line in lines if _ANY_HEADING.match(line.text)}
    own = next((number for number, heading in headings.items() if heading == HEADING), None)
    following = next((number for number in headings if own and number > own), None)
    at = _end_of_content(text, following)
    added = rule.replace("\r\n", "\n").strip("\n") + "\n"
    if headings and not own:
        added = f"{HEADING}\n\n{added}"
    added = (_separator(text[:at], added) + added).replace("\n", line_ending(text))
    return (text[:at] + added + text[at:]).encode(codec, errors)


def holds_rule(content: bytes | None, rule: str) -> bool:
    text = (content or b"").decode(*_codec(content or b""))
    wanted = {line.strip() for line in rule.splitlines()} - {""}
    return bool(wanted) and wanted <= {line.strip() for line in text.splitlines()}


def _codec(content: bytes) -> tuple[str, str]:
    """One that gives the same bytes back. Windows PowerShell writes UTF-16."""
    if content.startswith(codecs.BOM_UTF16_LE) and len(content) % 2 == 0:
        return "utf-16-le", "surrogatepass"
    return "utf-8", "surrogateescape"


def _end_of_content(text: str, next_heading: int | None) -> int:
    """The end of the file, or of the last line with text before that heading's line."""
    if next_heading is None:
        return len(text)
    above = "\n".join(text.split("\n")[: next_heading - 1])
    return text.index("\n", len(above.rstrip())) + 1


def _separator(above: str, added: str) -> str:
    if not above.strip("\ufeff"):
        return ""
    *_, previous, last = ["", *above.split("\n")]
    line_break, line = ("\n", last) if last else ("", previous)
    continues_list = _LIST.match(line) and _LIST.match(added)
    return line_break if continues_list or not line.strip() else line_break + "\n"
