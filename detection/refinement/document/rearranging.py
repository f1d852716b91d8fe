"""The text of a skill with one of its parts taken out, moved or put in. Empty where that cannot be done cleanly."""

import re
from collections.abc import Sequence
from itertools import pairwise

from detection.refinement.document.numbering import Numbering
from detection.refinement.document.passages import first_passage
from detection.refinement.document.tree import NUMBERED, SEQUENCE, Node, Part
from detection.refinement.outline import marker_of
from ingest.installed.frontmatter import line_ending
from ingest.text.sentences import capitalised, uncapitalised

_OPENS = re.compile(r"(?:Start|Begin|Open|Lead) (?:by|with) ")


def replaced(node: Node, text: str) -> str:
    return node.source[: node.start] + text + node.source[node.end :]


def restated(node: Node, text: str) -> str:
    """Where the sentence said what to open with, the next one no longer says "Then"."""
    rest = node.source[node.end :]
    then = re.match(r" Then,? (\w)", rest) if _OPENS.match(node.own) and not _OPENS.match(text) else None
    return node.source[: node.start] + text + (f" {then[1].upper()}{rest[then.end() :]}" if then else rest)


def outermost(node: Node) -> Node:
    """The largest part that has nothing else in it."""
    parent = node.parent
    if not parent or not parent.parent or parent.children[1:]:
        return node
    is_the_whole = parent.part == Part.SECTION and not parent.parent.parent
    return node if is_the_whole else outermost(parent)


def without(node: Node) -> str:
    node = outermost(node)
    if not node.parent or len(node.parent.children) < 2 or node.parent.is_a_script:
        return ""
    siblings, at = node.parent.children, node.parent.children.index(node)
    if node.parent.part == Part.ITEM and not at and siblings[1].part != Part.PARAGRAPH:
        return ""  # What is nested under it would be left without a head.
    texts, gaps = [each.text for each in siblings], _gaps(siblings)
    if siblings[at + 1 :] and not any(each.orders for each in siblings[:at]):
        texts[at + 1] = _opened(texts[at + 1], "")
    if node.part == Part.CLAUSE:
        return _without_clause(node.parent, node, texts, gaps)
    around = gaps[max(0, at - 1) : at + 1]
    wider = max(around, key=lambda gap: gap.count("\n"))
    gaps[max(0, at - 1) : at + 1] = [wider.rstrip(" \t") + around[1].rpartition("\n")[2]] if around[1:] else []
    del texts[at]
    return _joined(node.parent, texts, gaps, [each for each in siblings if each is not node])


def _without_clause(sentence: Node, clause: Node, texts: list[str], gaps: list[str]) -> str:
    at = sentence.children.index(clause)
    if at == 0 and clause.text[0].isupper():
        texts[1] = capitalised(texts[1])
    last = gaps[-1]
    del texts[at], gaps[min(at, len(gaps) - 1)]
    if gaps and gaps[-1] == ", " and not texts[-1].startswith("so "):
        gaps[-1] = last
    return _joined(sentence, texts, gaps, ())


def moved(node: Node, to: int) -> str:
    """Each place among its siblings keeps its number, and its "First" or "Then"."""
    if not node.parent:
        return ""
    siblings = node.parent.children
    order = [each for each in siblings if each is not node]
    order.insert(to, node)
    shifted = [(place, each) for place, each in zip(siblings, order, strict=True) if place is not each]
    if node.parent.is_a_script or len({each.part == Part.SECTION for _, each in shifted}) > 1:
        return ""
    if any(
        _OPENS.match(first_passage(each).own) and siblings.index(place) > siblings.index(each)
        for place, each in shifted
    ):
        return ""
    texts = [
        each.text if each is place else _in_place_of(place, each) for place, each in zip(siblings, order, strict=True)
    ]
    return _joined(node.parent, texts, _gaps(siblings), order)


def _in_place_of(place: Node, node: Node) -> str:
    if node.part == Part.CLAUSE:
        return capitalised(node.text) if place.text[0].isupper() else uncapitalised(node.text)
    sequence = SEQUENCE.match(place.text.removeprefix(_marker(place.text)))
    text = node.text
    if node.start > place.start:  # It no longer follows what it did.
        text = re.sub(r"(?<![\w,] )(?:Once|After) [^,`]+, (\w)", lambda found: found[1].upper(), text, count=1)
    return _opened(text, sequence[0] if sequence and node.orders else "")


def inserted(parent: Node, at: int, text: str) -> str:
    """In a list it becomes an item, and among numbered paragraphs one of them."""
    if parent.part == Part.CODE and parent.is_a_script and 0 < at < len(parent.children):
        return ""
    siblings, newline = parent.children, line_ending(parent.source)
    beside = siblings[max(0, at - 1)]
    texts, gaps = [each.text for each in siblings], _gaps(siblings)
    lined = parent.part in (Part.LIST, Part.CODE) or (parent.part == Part.PARAGRAPH and NUMBERED.match(beside.text))
    gap = newline * (1 if lined else 2) + indent_of(beside) if lined or parent.part != Part.PARAGRAPH else " "
    if parent.part == Part.LIST or (NUMBERED.match(beside.text) and not beside.text.startswith(("#", "*"))):
        text, gap = re.sub("[xX]", " ", _marker(beside.text)) + text, min(gaps, key=len, default=gap)
    elif parent.part == Part.CODE and beside.text.startswith("$ "):
        text = f"$ {text}"
    if (
        siblings[at:]
        and parent.part != Part.CODE
        and re.match(r"First,? [a-z]", texts[at].removeprefix(_marker(texts[at])))
    ):
        texts[at] = _opened(texts[at], "Then ")
    texts.insert(at, text)
    after_a_block = at and "\n" in texts[at - 1]  # It keeps the blank line below it.
    gaps.insert(at - 1 if at and gaps[at - 1 :] and not after_a_block else at, gap)
    return _joined(parent, texts, gaps, [*siblings[:at], None, *siblings[at:]])


def indent_of(node: Node) -> str:
    return re.sub(r"[^\t]", " ", node.source[node.source.rfind("\n", 0, node.start) + 1 : node.start])


def _gaps(siblings: Sequence[Node]) -> list[str]:
    return [one.source[one.end : other.start] for one, other in pairwise(siblings)]


def _marker(text: str) -> str:
    numbered = NUMBERED.match(text)
    return marker_of(text) or (numbered[0] if numbered else "")


def _opened(text: str, sequence: str) -> str:
    """With another "First" or "Then", or with none."""
    marker = _marker(text)
    rest = text.removeprefix(marker)
    own = SEQUENCE.match(rest)
    if not own and not (sequence and re.match(r"[A-Z][a-z]+ |`", rest)):
        return text
    rest = rest[own.end() :] if own else uncapitalised(rest)
    return marker + (sequence + rest if sequence else capitalised(rest))


def _joined(parent: Node, texts: list[str], gaps: list[str], order: Sequence[Node | None]) -> str:
    """`order` says which of the old children each text is."""
    siblings, source = parent.children, parent.source
    for at, gap in enumerate(gaps):
        node = order[at] if order else None
        if node and "\n" not in gap and any(each.part in (Part.CODE, Part.LIST, Part.TABLE) for each in node.walk()):
            gaps[at] = line_ending(source) * 2 + indent_of(parent)
    numbering = Numbering.of(parent)
    texts = numbering.applied(texts, order)
    middle = "".join(text + gap for text, gap in zip(texts, [*gaps, ""], strict=True))
    return numbering.followed(source[: siblings[0].start] + middle, source[siblings[-1].end :])
