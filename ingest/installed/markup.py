"""An instruction file's Markdown: the comments that the client drops, and the imports that it follows."""

import re
from functools import lru_cache
from typing import NamedTuple

_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_CODE = re.compile(r"`[^`\n]*`")
_IMPORT = re.compile(r"(?<!\S)[*_]{0,2}@([A-Za-z0-9._~/-](?:\\ |[^\s\\#])*)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Markup(NamedTuple):
    text: str  # Without the comments that stand on lines of their own.
    imports: tuple[str, ...] = ()


@lru_cache(maxsize=512)
def read_markup(text: str) -> Markup:
    if "<!--" not in text and "@" not in text:
        return Markup(text)
    from markdown_it import MarkdownIt

    lines, names = _LINE.findall(text), []
    for token in MarkdownIt().disable("inline").parse(text):
        if token.type == "inline":
            names += _IMPORT.findall(_without_comments(_CODE.sub("", token.content)))
        elif token.type == "html_block" and token.map and token.content.lstrip().startswith("<!--"):
            start, end = token.map
            lines[start:end] = [_without_comments("".join(lines[start:end])), *[""] * (end - start - 1)]
    imports = (name.replace("\\ ", " ").rstrip(".,;:!?)*_") for name in names)
    return Markup("".join(lines), tuple(dict.fromkeys(filter(None, imports))))


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda found: "" if found[1] else found[0], text)
