"""The text of a skill with one of its parts taken out, moved or put in. Empty where that cannot be done cleanly."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from detection.refinement.document.passages import first_passage
from detection.refinement.document.tree import NUMBERED, SEQUENCE, Node, Part
from detection.refinement.outline import marker_of
from ingest.installed.frontmatter import line_ending
from ingest.text.sentences import capitalised, uncapitalised

_OPENS = re.compile(r"(?:Start|Begin|Open|Lead) (?:by|with) ")
_ITEM_NUMBER = re.compile(r"(?m)^\d+(?=[.)] )")
_CITATION = re.compile(r"(?i)(?<=\w )(steps? )(\d+)(?:( and | to |[-–])(\d+))?")
_NEEDS_ITS_PLACE = re.compile(r"\s*(?:if|then|else|fi|for|while|until|do|done|case|esac|[{}()])(?!\S)|.*(?:<<|[|&{(]$)")


def replaced(node: Node, text: str) -> str:
    return node.source[: node.start] + text + node.source[node.end :]


def outermost(node: Node) -> Node:
    """The largest part that has nothing else in it."""
    parent = node.parent
    if not parent or not parent.parent or parent.children[1:]:
        return node
    is_the_whole = parent.part == Part.SECTION and not parent.parent.parent
    return node if is_the_whole else outermost(parent)


def without(node: Node) -> str:
    node = outermost(node)
    if not node.parent or len(node.parent.children) < 2 or _is_a_script(node.parent):
        return ""
    siblings, at = node.parent.children, node.parent.children.index(node)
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
    if _is_a_script(node.parent) or len({each.part == Part.SECTION for _, each in shifted}) > 1:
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


def _is_a_script(parent: Node) -> bool:
    if re.search(r"(?m)^[a-z][.)] ", parent.text) and parent.part == Part.PARAGRAPH:
        return True
    return parent.part == Part.CODE and any(_NEEDS_ITS_PLACE.match(each.text) for each in parent.children)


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
    """`order` says which of the old children each text is, so that "step 3" elsewhere can follow it."""
    siblings, source = parent.children, parent.source
    for at, gap in enumerate(gaps):
        node = order[at] if order else None
        if node and "\n" not in gap and any(each.part in (Part.CODE, Part.LIST, Part.TABLE) for each in node.walk()):
            gaps[at] = line_ending(source) * 2 + indent_of(parent)
    numbers = {each: found["number"] for each in siblings if (found := NUMBERED.match(each.text))}
    now: dict[str, str] = {}
    counted = len(set(numbers.values())) > 1 or len(numbers) == 1
    for at, text in enumerate(texts if counted else ()):
        if found := NUMBERED.match(text):
            number = str(int(next(iter(numbers.values()))) + len(now))
            now[numbers.get(order[at] or parent, "new")] = number
            texts[at] = text[: found.start("number")] + number + text[found.end("number") :]
    middle = "".join(text + gap for text, gap in zip(texts, [*gaps, ""], strict=True))
    rest = source[siblings[-1].end :]
    if counted and now and parent.part == Part.LIST:
        last = int([*numbers.values()][-1])
        rest, further = _counted_on(rest, last, max(map(int, now.values())) - last)
        now |= further
    whole = source[: siblings[0].start] + middle + rest
    return _with_citations(whole, now, set(numbers.values())) if counted else whole


def _counted_on(text: str, last: int, shift: int) -> tuple[str, dict[str, str]]:
    """Lists further down may go on with the same numbering. Gives their old and new numbers too."""
    found = enumerate(_ITEM_NUMBER.findall(text), last + 1)
    now = {old: str(number + shift) for number, old in takewhile(lambda pair: str(pair[0]) == pair[1], found)}
    shifted = _ITEM_NUMBER.sub(lambda old: now[old[0]], text, count=len(now)) if now else text
    return shifted, now


def _with_citations(text: str, now: dict[str, str], before: set[str]) -> str:
    cited = {number for found in _CITATION.finditer(text) for number in (found[2], found[4])}
    if cited & before - now.keys():
        return ""

    def renumbered(citation: re.Match[str]) -> str:
        return "".join(now.get(part, part) for part in citation.groups(""))

    return _CITATION.sub(renumbered, text)
