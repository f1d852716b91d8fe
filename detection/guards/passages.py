"""An instruction file's paragraphs and list items, each with what stands over it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from detection.safety.markdown import split_frontmatter

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

TITLE = "# "  # Opens a file's first heading.
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)  # The client takes these out.


@dataclass
class Passage:
    line: int  # From 1.
    last_line: int
    text: str  # On one line, with code between backticks and no other markup.
    above: tuple[str, ...] = ()  # Its headings, the items that hold it, and the line that introduces its list.
    below: list[str] = field(default_factory=list)  # The items and code that it introduces.
    is_code: bool = False  # A fenced block or a table, whose lines are kept apart.


@lru_cache(maxsize=256)
def passages_of(text: str) -> list[Passage]:
    from markdown_it.tree import SyntaxTreeNode

    frontmatter, body = split_frontmatter(text)
    visible = "\n" * frontmatter.count("\n") + _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), body)
    return list(_walk(SyntaxTreeNode(_parser().parse(visible)), ()))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"maxNesting": 20})


def _walk(parent: "SyntaxTreeNode", above: tuple[str, ...]) -> Iterator[Passage]:
    headings: dict[str, str] = {}
    opening: Passage | None = None
    for node in parent.children:
        context, (start, end) = (*above, *headings.values()), node.map or (0, 0)
        if node.type == "heading":
            mark = TITLE if node.tag == "h1" and not (headings or above) else ""
            headings = {tag: text for tag, text in headings.items() if tag < node.tag}
            headings[node.tag] = mark + _inline(node)
            opening = None
        elif node.type == "paragraph":
            label = (opening.text,) if opening and opening.text.endswith(":") and not opening.below else ()
            yield (opening := Passage(start + 1, end, _inline(node), (*context, *label)))
        else:
            if opening and (opening.text.endswith(":") or parent.type == "list_item" or len(opening.text) < 40):
                context = (*context, opening.text)
            is_code = node.type in ("fence", "code_block", "table")
            inner = [Passage(start + 1, end, _lines(node), context, is_code=True)] if is_code else []
            for passage in inner or _walk(node, context):
                if opening:
                    opening.below.append(passage.text)
                yield passage


def _lines(node: "SyntaxTreeNode") -> str:
    if node.type != "table":
        return node.content
    return "\n".join(each.content for each in node.walk() if each.type == "code_inline")


def _inline(node: "SyntaxTreeNode") -> str:
    if node.type == "s":  # Struck out.
        return ""
    if node.children:
        return "".join(map(_inline, node.children))
    if node.type == "code_inline":
        return f"`{node.content.replace('`', '')}`"
    return " " if node.type.endswith("break") else node.content.replace("`", "'").replace("’", "'")
