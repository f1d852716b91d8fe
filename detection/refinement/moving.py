"""Taking a whole step out of a list, a table or a code block, or moving it."""

import re
from collections.abc import Set
from itertools import pairwise, takewhile

from detection.refinement.insertion import cites_a_step, item_of, next_item
from detection.refinement.mentions import Mention, mentions_in
from detection.refinement.outline import Edit, Outline, edit_between, is_fence, marker_of
from detection.refinement.statements import parts_of
from detection.safety.commands import effects
from ingest.steps.purposes import purpose_of
from ingest.text.lexicon import ORDERS
from ingest.text.sentences import first_word

_SEQUENCE = re.compile(r"(?:(?:First|Then|Next|Finally|Lastly),? )?")
_FOLLOWS = re.compile(r"\b(?:Once|After) \w")
_OPENS = re.compile(r"\b(?:Open|Begin|Start|Lead) with (?!`)")
_LEAD_IN = re.compile(r"\S+ (?!.* (?:and|then) )[^.,`]+:")
_STAGE = re.compile(r"(?:#+ (?:Step )?|Step )\d+[.:)] ")
_LONE_BLOCK = re.compile(r"(?!First)[A-Z][^.`\n]*:\s+```\w*\s*\n.*\n```\r?\n\r?\n")
_PLAIN = re.compile(r"(?!(?:if|for|while|until|case|cd|pushd|export|source|set)\b|\. |\w+=|.*<<)[\w./$].*[^\\|&{(]")


def without_step(outline: Outline, line: int) -> list[Edit]:
    """Never the only one."""
    steps = _steps_around(outline, line)
    if not steps:
        return _without_block(outline, line)
    rest = [each for each in steps if line not in each or _says_more(outline, each, line)]
    return _rearranged(outline, steps, rest) if 0 < len(rest) < len(steps) else []


def _without_block(outline: Outline, line: int) -> list[Edit]:
    """A block of one command goes with the sentence that leads up to it, and a heading that has nothing else."""
    lines, around = outline.lines, "".join(outline.lines[line - 3 : line + 3])
    if line not in outline.code or line < 4 or not _LONE_BLOCK.fullmatch(around) or lines[line - 4].strip():
        return []
    others = (each for each in mentions_in(outline) if each.line != line and " " in each.text)
    if cites_a_step(lines) or not any(others) or "".join(lines[line + 3 : line + 4]).startswith("Then"):
        return []
    alone = lines[line - 5].startswith("##") and "".join(lines[line + 3 : line + 4]).startswith("#")
    start = line - 5 if alone else line - 3
    return [Edit(start, line + 3, "".join(lines[start : line + 3]), "")]


def _says_more(outline: Outline, step: range, line: int) -> bool:
    """Than a command and the heading, the comment or the few words before a colon that name it."""
    others = (outline.lines[at].strip() for at in step if at != line)
    return any(each[:1] not in ("", "#", "`") and not _LEAD_IN.fullmatch(each) for each in others)


def moved_up(outline: Outline, line: int, before: int) -> list[Edit]:
    """Empty unless the lines are in different steps of one list or block, and the step can go ahead as a whole."""
    steps = _steps_around(outline, before)
    moving, waiting = (next((at for at, step in enumerate(steps) if each in step), 0) for each in (line, before))
    if moving <= waiting:
        return []
    order = [*steps[:waiting], steps[moving], *steps[waiting:moving], *steps[moving + 1 :]]
    movable = _are_plain(outline, steps[waiting : moving + 1]) and _can_go_ahead(outline, steps[moving])
    return _rearranged(outline, steps, order) if movable else []


def moved_down(outline: Outline, line: int, after: int, waiting: Set[str] = frozenset()) -> list[Edit]:
    """As `moved_up`, for the step that has to wait. If it has several commands, `waiting` must name the first."""
    steps = _steps_around(outline, line)
    moving, awaited = (next((at for at, step in enumerate(steps) if each in step), -1) for each in (line, after))
    if not 0 <= moving < awaited:
        return []
    order = [*steps[:moving], *steps[moving + 1 : awaited + 1], steps[moving], *steps[awaited + 1 :]]
    span, own = steps[moving : awaited + 1], _commands_in(outline, steps[moving])
    waits_whole = not own[1:] or parts_of(own[0].step.partition(" ")[2]) & waiting
    opens = _OPENS.search(outline.lines[steps[moving].start])
    movable = (
        waits_whole
        and not opens
        and _are_plain(outline, span)
        and all(_can_go_ahead(outline, each) for each in span[1:])
    )
    return _rearranged(outline, steps, order) if movable else []


def _commands_in(outline: Outline, step: range) -> list[Mention]:
    return [each for each in mentions_in(outline) if each.line in step and " " in each.text]


def _are_plain(outline: Outline, span: list[range]) -> bool:
    return all(
        _PLAIN.fullmatch(each.text) for each in mentions_in(outline) if span[0].start <= each.line < span[-1].stop
    )


def _can_go_ahead(outline: Outline, step: range) -> bool:
    """It takes along no further command that matters elsewhere, and does not say that it follows something."""
    commands = _commands_in(outline, step)
    only_checks = any(purpose_of(each.step).check for each in commands[-1:]) and not any(
        effects(e.text) for e in commands
    )
    return (not commands[1:] or only_checks) and not _FOLLOWS.search(outline.lines[step.start])


def _steps_around(outline: Outline, line: int) -> list[range]:
    if line not in outline.code and outline.lines[line].startswith("|"):
        return _rows_around(outline, line)
    own = _commands_around(outline, line) if line in outline.code else _items_around(outline, line)
    return own if own[1:] else _stages_around(outline, line)


def _rows_around(outline: Outline, line: int) -> list[range]:
    """Those of a table below its head. Empty if they are numbered."""

    def inside(index: int) -> bool:
        return outline.lines[index].startswith("|")

    first = min(takewhile(inside, range(line, -1, -1)))
    rows = list(takewhile(inside, range(first, len(outline.lines))))[2:]
    numbered = any(re.match(r"\| *\d", outline.lines[at]) for at in rows)
    return [] if numbered else [range(at, at + 1) for at in rows]


def _stages_around(outline: Outline, line: int) -> list[range]:
    """Steps that are sections under numbered headings, or paragraphs that open with their number."""
    starts = [at for at, text in outline.body() if at not in outline.code and _STAGE.match(text)]
    headings = [each.start for each in outline.sections if each.title]
    stages = []
    for start in starts:
        ends = (at for at, text in outline.body() if at > start and (at in (*starts, *headings) or not text.strip()))
        end = next((at for at in ends if start not in headings or at in headings), len(outline.lines))
        stages.append(range(start, max(at for at in range(start, end) if outline.lines[at].strip()) + 1))
    apart = any("".join(outline.lines[one.stop : other.start]).strip() for one, other in pairwise(stages))
    cited = cites_a_step([_STAGE.sub("", each) for each in outline.lines])
    return stages if any(line in each for each in stages) and not (apart or cited) else []


def _items_around(outline: Outline, line: int) -> list[range]:
    """Empty if the text cites them by their numbers, or if an item is blank or runs on without an indent."""
    links = {at: next_item(outline.lines, at) for at, text in outline.body() if marker_of(text)}
    if cites_a_step(outline.lines) or any(marker_of(outline.lines[at]) == outline.lines[at] for at in links):
        return []
    previous = {following: at for at, (_, following) in links.items() if following}
    steps, start = [], item_of(outline.lines, line)
    while start in previous:
        start = previous[start]
    while start in links:
        steps.append(range(start, links[start][0]))
        start = links[start][1]
    following = (text for each in steps for text in outline.lines[each.stop : each.stop + 1])
    return [] if any(text.strip() and not marker_of(text) and text[0] != "#" for text in following) else steps


def _commands_around(outline: Outline, line: int) -> list[range]:
    """Empty unless each line of the block is a command that needs nothing from the shell of the one before."""

    def inside(index: int) -> bool:
        return index in outline.code and not is_fence(outline.lines[index])

    first = min(takewhile(inside, range(line, -1, -1)), default=line)
    block = list(takewhile(inside, range(first, len(outline.lines))))
    commands = [at for at in block if outline.lines[at].strip()[:1] not in ("", "#")]
    steps = [range(at - outline.lines[at - 1].lstrip().startswith("#"), at + 1) for at in commands]
    return steps * all(_PLAIN.fullmatch(outline.lines[at].strip()) for at in commands)


def _rearranged(outline: Outline, steps: list[range], order: list[range]) -> list[Edit]:
    """Each place keeps its number, and its "First" or "Then"."""
    ended = [each if each.endswith("\n") else each + outline.newline for each in outline.lines]
    lines = ended[: steps[len(order) - 1].stop] + ended[steps[-1].stop :]
    for place, step in reversed(list(zip(steps, order, strict=False))):
        first, *rest = ended[step.start : step.stop]
        lines[place.start : place.stop] = [_opened_like(ended[place.start], first), *rest]
    return [edit_between("".join(ended), "".join(lines))]


def _opened_like(place: str, line: str) -> str:
    old, new = _opening(line), _opening(place)
    text = line.removeprefix(old)
    if _is_bare(old) != _is_bare(new) and first_word(text) in ORDERS:
        text = (text[0].upper() if _is_bare(new) else text[0].lower()) + text[1:]
    return new + text


def _is_bare(opening: str) -> bool:
    return opening == marker_of(opening) or bool(_STAGE.fullmatch(opening))


def _opening(line: str) -> str:
    marker = stage[0] if (stage := _STAGE.match(line)) else marker_of(line)
    return marker + next(_SEQUENCE.finditer(line, len(marker)))[0]
