"""The sentences and commands of a skill, and which of them a correction speaks of."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from detection.refinement.mentions import Mention, mentions_in
from detection.refinement.outline import Outline, is_fence, marker_of, outline_of
from detection.refinement.statements import gist_of
from ingest.text.sentences import is_order

_LABEL = re.compile(r"^(?:\*\*[^*]+(?:[.:]\*\*|\*\*:)|Step \d+[.:]) ")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +(?=[A-Z`])")
_FORBIDS = re.compile(r"(?i)\b(?:not|never|(?<!with )(?<!has )(?<!have )no|avoid|without|skip|omit|leave out)\b|n't")
_RARE = 3  # Passages. A term that more of them have points at none.
_LEAD = 1.25  # How far the passage that is meant has to be ahead of the next.


class Passage(NamedTuple):
    line: int
    text: str  # A sentence, or a line of code.
    commands: tuple[str, ...]
    terms: frozenset[str]  # With those of the words that lead up to it.
    whole: bool  # It begins and ends on its line.
    lead_in: str = ""

    @property
    def forbids(self) -> bool:
        return is_ban(self.text)

    @property
    def deed(self) -> str:
        """Without the phrase that says how it is done."""
        return re.sub(r", (?:\w+ing|with) [^,]*$", "", self.text)

    @property
    def orders(self) -> bool:
        """As opposed to describing something."""
        return bool(self.commands) or any(is_order(each.lstrip("*")) for each in self.text.split(", ")[:2])


Pulls = Mapping[Passage, float]


@lru_cache(maxsize=256)
def passages_of(skill: str) -> list[Passage]:
    """The heading, comment or sentence that introduces a command counts as part of it."""
    outline, found, lead_in = outline_of(skill), [], ""
    commands = [each for each in mentions_in(outline) if _is_command(each, outline)]
    for index, text, whole in _parts(outline):
        if text.startswith("#") or (text.endswith(":") and index not in outline.code):
            lead_in = f"{lead_in} {text}"
            continue
        own = tuple(each.text for each in commands if each.line == index and each.text in text)
        introduced = index in outline.code or text.startswith("`")
        found.append(
            Passage(index, text, own, gist_of(text) | gist_of(lead_in * introduced), whole, lead_in * introduced)
        )
        lead_in = ""
    return found


def is_ban(text: str) -> bool:
    """A "not" in the condition of a command, or in the reason for it, forbids nothing."""
    return bool(_FORBIDS.search(re.sub(r"^If [^,]+, (?=run `)|`.*?`|(?<=`)[^`,]* so (?:that|the|it) .*", "", text)))


def _is_command(mention: Mention, outline: Outline) -> bool:
    """One word is a name, unless it is all that a step says after its colon. A sentence or a label is an example."""
    alone = mention.line in outline.code or outline.lines[mention.line].rstrip(".\r\n").endswith(f": `{mention.text}`")
    return bool(
        re.match(r"(?![A-Z][a-z]+ [a-z]+(?::| [a-z]+ [a-z]+))[\w./=-]+ |\./|\S+\.sh$", mention.text)
        or (alone and re.fullmatch(r"[a-z-]+", mention.text))
    )


def pulls_of(terms: Collection[str], skill: str) -> Pulls:
    """How strongly some terms point at each passage. One that a single passage has counts as 1."""
    pulls: dict[Passage, float] = {}
    for having in (_having(skill).get(term, ()) for term in sorted(terms)):
        for passage in having:
            pulls[passage] = pulls.get(passage, 0) + 1 / len(having)
    return pulls


def target_of(pulls: Sequence[Pulls]) -> Passage | None:
    """The one passage that several corrections speak of. No single one can decide it by its length."""
    scores = {each: sum(min(1.5, one.get(each, 0)) for one in pulls) for pull in pulls for each in pull}
    shared = [each for each in scores if sum(each in one for one in pulls) > 1]
    best = max(shared, key=scores.__getitem__, default=None)
    needed = max([1, *(_LEAD * scores[each] for each in shared if each != best)])
    return best if best and scores[best] >= needed else None


@lru_cache(maxsize=256)
def _having(skill: str) -> dict[str, list[Passage]]:
    having: dict[str, list[Passage]] = {}
    for passage in passages_of(skill):
        for term in passage.terms:
            having.setdefault(term, []).append(passage)
    return {term: each for term, each in having.items() if len(each) <= _RARE}


def _parts(outline: Outline) -> Iterator[tuple[int, str, bool]]:
    for index, line in outline.body():
        text = _LABEL.sub("", line.removeprefix(marker_of(line)).strip(), 1)
        if not text or is_fence(line):
            continue
        if index in outline.code or text.startswith(("#", "|")):
            yield index, text, text.startswith("|") or (index in outline.code and not text.endswith("\\"))
            continue
        before, following = outline.lines[index - 1].strip(), "".join(outline.lines[index + 1 : index + 2])
        opens = bool(marker_of(line) or not before or before[-1] in ".!?" or before[0] in "#-")
        closes = bool(not following.strip() or marker_of(following) or text[-1] in ".!?")
        parts = _SENTENCE_END.split(text)
        for at, part in enumerate(parts):
            yield index, part, (at > 0 or opens) and (at < len(parts) - 1 or closes)
