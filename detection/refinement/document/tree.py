"""Sections, lists, paragraphs and blocks, down to the clauses of a sentence and the commands of a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from markdown_it.tree import SyntaxTreeNode

from detection.refinement.document.commands import Command, commands_in
from detection.refinement.outline import SHELLS, SPAN, blocks_of, is_fence, marker_of, split_lines, warns
from ingest.installed.frontmatter import parse
from ingest.text.sentences import clauses, is_order

NUMBERED = re.compile(
    r"(?:#+ |\| )?(?:\*\*)?(?:(?:Step|Phase|Stage) (?=\d)|(?=\d+(?:[.)] | \|)))(?P<number>\d+)[.:)]?(?: [-–—])? ?"
)
SEQUENCE = re.compile(
    r"(?:First(?: of all)?|Second|Third|Fourth|Fifth|Then|Next|Now|Finally|Last(?:ly| of all)?"
    r"|After(?:wards?| that| this)"
    r"|(?:Once|When) (?:that|this|it) is done|To (?:start|begin|finish)),? (?=[a-z`])"
)
CONDITION = re.compile(
    r"(?i)(?:if|when(?:ever)?|where|once|after|before|for|with|as soon as|unless|under|below|above|in|at|on|from) "
    r"(?:`[^`]*`|[^,`]|,\d)+, "
)
_LABEL = re.compile(r"(?:\*\*[^*\n]+(?:[.:]\*\*|\*\*[:.])|(?:Step|Phase|Stage) \d+(?:[.:]| [-–—]))\s+")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`*\"])|(?<=[。！？])\s*|\r?\n\s*(?=Step \d|\*\*)"
)
_BOLD = re.compile(r"\*\*[^*\n]+\*\*")
_LEANS_BACK = re.compile(r"(?:It|This|That|These|They|Otherwise|For example|If (?:it|that|this|they|not|so))\b")
_LETTERED = re.compile(r"(?m)^[a-z][.)] ")
_NEEDS_ITS_PLACE = re.compile(r"\s*(?:if|then|else|fi|for|while|until|do|done|case|esac|[{}()])(?!\S)|.*(?:<<|[|&{(]$)")
_LISTS = ("bullet_list", "ordered_list")


class Part(StrEnum):
    SECTION = "section"
    LIST = "list"
    ITEM = "item"
    PARAGRAPH = "paragraph"
    STEP = "step"  # A sentence, with those that only say more of it.
    SENTENCE = "sentence"  # With the block or list that it leads up to.
    CLAUSE = "clause"
    CODE = "code"
    LINE = "line"  # With the comment above it.
    TABLE = "table"
    ROW = "row"
    OTHER = "other"


@dataclass(eq=False)
class Node:
    part: Part
    source: str = field(repr=False)  # The whole file.
    start: int
    end: int
    children: list["Node"] = field(default_factory=list, repr=False)
    own_commands: list[Command] = field(default_factory=list, repr=False)
    parent: "Node | None" = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def line(self) -> int:
        """Counted from 1."""
        return self.source.count("\n", 0, self.start) + 1

    @cached_property
    def own(self) -> str:
        """Without the block that it leads up to. Of a section this is its heading, and of a paragraph its label."""
        below = [each.start for each in self.children if each.part != Part.CLAUSE]
        return self.source[self.start : min([*below, self.end])].rstrip()

    @cached_property
    def commands(self) -> list[Command]:
        return [*self.own_commands, *(command for each in self.children for command in each.commands)]

    @property
    def is_passage(self) -> bool:
        return self.part in (Part.SENTENCE, Part.LINE, Part.ROW)

    @cached_property
    def orders(self) -> bool:
        """As opposed to describing something."""
        if self.part in (Part.SENTENCE, Part.CLAUSE):
            return is_order(bare(self.own)) or bool(self.commands and self.own.startswith("`"))
        return bool(self.own_commands) or any(each.orders for each in self.children)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Node"]:
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()

    @cached_property
    def passage_count(self) -> int:
        return self.is_passage + sum(each.passage_count for each in self.children)

    @property
    def has_clauses(self) -> bool:
        return any(each.part == Part.CLAUSE for each in self.children)

    def holds(self, start: int) -> bool:
        return self.start <= start < self.end

    @property
    def is_a_script(self) -> bool:
        """Its lines depend on each other, so none can be taken out, moved or put in alone."""
        if self.part == Part.PARAGRAPH:
            return bool(_LETTERED.search(self.text))
        return self.part == Part.CODE and any(_NEEDS_ITS_PLACE.match(each.text) for each in self.children)


def opening_of(sentence: str) -> str:
    """The "Then" and the condition that stand before its order."""
    sequence = SEQUENCE.match(sentence)
    condition = CONDITION.match(sentence, sequence.end() if sequence else 0)
    found = condition or sequence
    return sentence[: found.end()] if found else ""


def bare(sentence: str) -> str:
    return sentence.removeprefix(opening_of(sentence)).lstrip("*")


@lru_cache(maxsize=64)
def tree_of(text: str) -> Node:
    root = _Parser(text).root()
    for node in root.walk():
        for name in ("own", "commands", "orders"):  # These were asked for before it had all its children.
            vars(node).pop(name, None)
        for child in node.children:
            child.parent = node
    return root


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.lines = text, split_lines(text)
        self.starts = [0, *accumulate(map(len, self.lines))]

    def root(self) -> Node:
        body = parse(self.text).body_start
        blocks = SyntaxTreeNode(blocks_of(self.text)).children
        root = Node(Part.SECTION, self.text, body, len(self.text.rstrip()))
        opened = [(0, root)]
        for block in blocks:
            node = self._node(block)
            level = int(block.tag[1]) if block.type == "heading" else 9
            while opened[-1][0] >= level:
                opened.pop()
            _append(opened[-1][1].children, node)
            for _, section in opened:
                section.end = max(section.end, node.end)
            opened += [(level, node)] * (block.type == "heading")
        return root

    def _span(self, first: int, last: int) -> tuple[int, int]:
        """Of some lines, without the space around them."""
        text = self.text[self.starts[first] : self.starts[min(last, len(self.lines))]]
        start = self.starts[first] + len(text) - len(text.lstrip(" \t\ufeff"))
        return start, max(start, self.starts[first] + len(text.rstrip()))

    def _node(self, block: SyntaxTreeNode) -> Node:
        first, last = block.map or (0, 0)
        start, end = self._span(first, last)
        if block.parent and block.parent.type == "list_item" and (block.parent.map or (0,))[0] == first:
            start = min(end, start + len(marker_of(self.text[start:end])))
        if block.type == "paragraph":
            return self._paragraph(start, end)
        if block.type in ("fence", "code_block"):
            shell = block.type == "code_block" or bool(SHELLS.fullmatch(block.info.strip()))
            return Node(Part.CODE, self.text, start, end, list(self._code(first, last, shell)))
        if block.type == "table":
            rows = [self._with_spans(Part.ROW, *self._span(at, at + 1)) for at in range(first + 2, last)]
            return Node(Part.TABLE, self.text, start, end, rows)
        part = Part.LIST if block.type in _LISTS else {"heading": Part.SECTION, "list_item": Part.ITEM}.get(block.type)
        node = Node(part or Part.OTHER, self.text, start, end)
        for child in block.children if part in (Part.LIST, Part.ITEM) else ():
            _append(node.children, self._node(child))
        return node

    def _code(self, first: int, last: int, shell: bool) -> Iterator[Node]:
        comment = opened = None
        for at in range(first, min(last, len(self.lines))):
            line = self.lines[at].strip()
            if not line or (is_fence(line.removeprefix(marker_of(line))) and at in (first, last - 1)):
                comment = None
            elif shell and line.startswith("#"):
                comment = at if comment is None else comment
            elif shell and line.endswith("\\"):
                opened = at if opened is None else opened
            else:
                start, end = self._span(at if opened is None else opened, at + 1)
                commands = list(commands_in(self.text, start, end)) * shell
                start = start if comment is None else self._span(comment, at)[0]
                yield Node(Part.LINE, self.text, start, end, own_commands=commands)
                comment = opened = None

    def _paragraph(self, start: int, end: int) -> Node:
        paragraph = Node(Part.PARAGRAPH, self.text, start, end)
        label = _LABEL.match(self.text, start, end)
        code = [each.span() for each in SPAN.finditer(self.text, start, end)]
        breaks = _SENTENCE_END.finditer(self.text, label.end() if label else start, end)
        cuts = [each.span() for each in breaks if not any(a < each.start() < b for a, b in code)]
        for (_, begins), (ends, _) in pairwise([(0, label.end() if label else start), *cuts, (end, 0)]):
            if begins >= ends:
                continue
            sentence = self._sentence(begins, ends)
            follows = not (sentence.orders or NUMBERED.match(sentence.text)) or _LEANS_BACK.match(sentence.text)
            if paragraph.children and paragraph.children[-1].children[0].orders and follows:
                paragraph.children[-1].children.append(sentence)
                paragraph.children[-1].end = ends
            else:
                paragraph.children.append(Node(Part.STEP, self.text, begins, ends, [sentence]))
        return paragraph

    def _sentence(self, start: int, end: int) -> Node:
        text = self.text[start:end]
        at = len(opening_of(text))
        masked = SPAN.sub(lambda span: "`" * len(span[0]), re.sub(r"\s", " ", text)).rstrip(".!")
        parts = clauses(masked[at:])
        if len(parts) < 2 or text.endswith(":"):
            return self._with_spans(Part.SENTENCE, start, end)
        opening = self._with_spans(Part.SENTENCE, start, start + at)
        sentence = Node(Part.SENTENCE, self.text, start, end, own_commands=opening.own_commands)
        for part in parts:
            at = masked.index(part, at) + len(part)
            sentence.children.append(self._with_spans(Part.CLAUSE, start + at - len(part), start + at))
        return sentence

    def _with_spans(self, part: Part, start: int, end: int) -> Node:
        """A command that it warns against is not one of its steps, nor is one that runs as the skill loads."""
        leads = ((self.text[start : each.start()], each) for each in SPAN.finditer(self.text, start, end))
        spans = (each for lead, each in leads if not (warns(lead) or lead.endswith("!")))
        commands = [command for each in spans for command in commands_in(self.text, *each.span(1))]
        return Node(part, self.text, start, end, own_commands=commands)


def _append(siblings: list[Node], node: Node) -> None:
    """A block or a list belongs to the sentence that leads up to it."""
    leading = siblings[-1] if siblings and siblings[-1].part == Part.PARAGRAPH and siblings[-1].children else None
    is_command = node.part == Part.PARAGRAPH and SPAN.fullmatch(node.text)
    leads = leading and (leading.text.endswith(":") or (node.part == Part.CODE and _BOLD.fullmatch(leading.text)))
    if leading and leads and (is_command or node.part in (Part.CODE, Part.LIST, Part.TABLE)):
        step = leading.children[-1]
        step.children[-1].children.append(node)
        leading.end = step.end = step.children[-1].end = node.end
    else:
        siblings.append(node)
