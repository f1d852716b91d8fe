"""The first three safety passes, over a whole generated draft."""

import re
from dataclasses import dataclass, replace
from typing import Any

from detection.safety.commands import danger
from detection.safety.markdown import (
    Line,
    Part,
    read_frontmatter,
    read_statements,
    split_frontmatter,
    write_frontmatter,
)
from detection.safety.text import clean, inert

_NUMBERED = re.compile(r"\d+(?=\. )")
_ITEM = re.compile(r"(?:\d+\.|[-*]) ")
_PHRASE = re.compile(r'(?:,| or)? ?"[^"]*"')
# The client reads the file that an `@path` names into the conversation.
_MENTION = re.compile(r"""(`+).*?\1|(?<!\S)@(?:[~./][\w./~-]*\w|[\w/-]+\.[A-Za-z]\w*(?![\w/@.-]*[/@]))""")
# In CLAUDE.md an import needs no file extension.
_IMPORT = re.compile(r"(`+).*?\1|(?<!\S)@[\w./~-]*\w")


@dataclass(frozen=True)
class SafeDraft:
    text: str
    withheld: list[tuple[str, str]]  # Each command, and the reason.


def make_safe(draft: str, *, rule: bool = False) -> SafeDraft:
    """A rule's lines go into CLAUDE.md, where nothing is substituted and so nothing is escaped."""
    withheld: list[tuple[str, str]] = []
    frontmatter, body = ("", draft) if rule else split_frontmatter(draft)
    if frontmatter:
        fields = read_frontmatter(frontmatter)
        safe = _safe_value(fields, withheld)
        frontmatter = frontmatter if safe == fields else write_frontmatter(safe)
    body = "\n".join(_without_mentions(line, rule) for line in _withhold(read_statements(clean(body)), withheld))
    if withheld:
        body = close_gaps(body)
    body = re.sub(r"(?<!\S)!(?=`)", "! ", body) if rule else inert(body)
    return SafeDraft(frontmatter + body, list(dict.fromkeys(withheld)))


def _safe_value(value: Any, withheld: list[tuple[str, str]]) -> Any:
    if isinstance(value, dict):
        return {key: _safe_value(each, withheld) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    # The reference validator ends the frontmatter at three dashes, even inside quotes.
    text = re.sub("-{3,}", "–", clean(value))
    text = _PHRASE.sub(lambda phrase: "" if _is_withheld(phrase[0], withheld) else phrase[0], text)
    return " ".join(each for each in re.split(r"(?<=\w[.!?]) ", text) if not _is_withheld(each, withheld))


def _is_withheld(text: str, withheld: list[tuple[str, str]]) -> bool:
    if reason := danger(text):
        withheld.append((text.strip(" ,"), reason))
    return bool(reason)


def _withhold(lines: list[Line], withheld: list[tuple[str, str]]) -> list[Line]:
    kept: list[Line] = []
    for line in lines:
        if line.part is Part.CLOSING and kept[-1].part is Part.OPENING:
            kept.pop()
            _drop_lead_in(kept)
        elif not _is_withheld(line.text, withheld):
            kept.append(line)
        elif line.part is Part.OPENING:
            kept.append(replace(line, text=re.split(r"(?<=[`~]{3})(?![`~])", line.text)[0]))
    return kept


def _drop_lead_in(kept: list[Line]) -> None:
    """The sentence that announces a block goes with it."""
    while kept and not kept[-1].text.strip():
        kept.pop()
    if kept and kept[-1].part is Part.PROSE and (kept[-1].text.endswith(":") or _ITEM.match(kept[-1].text)):
        kept.pop()


def _without_mentions(line: Line, rule: bool) -> str:
    quote = "`" if line.part is Part.PROSE else "'"
    pattern = _IMPORT if rule and line.part is Part.PROSE else _MENTION
    return pattern.sub(lambda found: found[0] if found[1] else f"{quote}{found[0]}{quote}", line.text)


def close_gaps(body: str) -> str:
    """Close the gaps that withholding left: in numbered lists, and under headings."""
    lines, number = [], 0
    for line in read_statements(body):
        if line.part is Part.PROSE and line.text.startswith("#"):
            number = 0
        elif line.part is Part.PROSE and _NUMBERED.match(line.text):
            number += 1
            line.text = _NUMBERED.sub(str(number), line.text, count=1)
        lines.append(line.text)
    body = re.sub(r"(?m)^## .*\s*(?=^## |\Z)", "", "\n".join(lines))
    return re.sub(r"\n{3,}", "\n\n", body).rstrip("\n") + "\n"
