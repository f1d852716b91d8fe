"""The description as its author wrote it, which can be more than YAML reads of it."""

import re
from contextlib import suppress

from ingest.errors import UserError
from ingest.installed.frontmatter import parse, set_field

# It runs on to the next key, comment or end of the frontmatter, whatever quotes it leaves open.
_ENTRY = re.compile(
    r"^description:[ \t\xa0]*(?P<value>[^\r\n]*(?:(?:\r?\n)+(?![\w-]+:(?:\s|$)|#|---)[^\r\n]+)*)", re.MULTILINE
)
# Two spaces before the # are how a comment is set off on purpose.
_CUT_SHORT = re.compile(r"(?![\"'|>#])(?:(?!\s#).)*\S #", re.DOTALL)


def is_cut_short(text: str) -> bool:
    """Whether YAML takes the end of the description for a comment."""
    entry, read = _entry(text), parse(text).string("description")
    return bool(entry and read and _CUT_SHORT.match(entry["value"]) and " #" not in read)


def written_description(text: str) -> str:
    entry, document = _entry(text), parse(text)
    if not entry or (document.fields and not is_cut_short(text)):
        return document.string("description")
    value = " ".join(re.sub(r"\A[|>][+-]?\s", "", entry["value"]).split())
    return value[1:].removesuffix(value[0]) if value.startswith(("'", '"')) else value


def set_description(text: str, description: str) -> str:
    """Replaces all of `written_description`, and so mends frontmatter that only the description had broken."""
    if not is_cut_short(text):
        with suppress(UserError):
            return set_field(text, "description", description)
    if entry := _entry(text):
        text = f"{text[: entry.start()]}description: x{text[entry.end() :]}"
    return set_field(text, "description", description)


def _entry(text: str) -> re.Match[str] | None:
    return _ENTRY.search(text, 0, parse(text).body_start)
