"""The one sentence that says what several corrections say."""

import re
from collections.abc import Sequence
from itertools import pairwise

from detection.refinement.deeds import Rewrite
from detection.refinement.instructions import as_sentence, best_instruction, is_general_order, requests_in
from detection.refinement.passages import target_of
from detection.refinement.readings import Reading
from detection.refinement.rewrites import said_swaps
from detection.refinement.statements import LENGTH, read, terms_of
from detection.safety import code_span, quotation
from ingest.text.notions import ASKING

_LONGEST_QUOTE = 100
_SHORT = 80
_GO_AHEAD = re.compile(r"(?i)(?:fix|implement|address|proceed|continue|try)\b")  # A decision, and the user's each time.


def own_sentence(readings: Sequence[Reading]) -> str:
    """Empty if none of them reads as an instruction."""
    texts = [each.text for each in readings]
    vouched = (terms_of(each.text) for each in readings if each.occasion.lesson)  # They need share no word.
    target = target_of([each.pulls for each in readings])
    aims = (each.aim for each in readings if target in each.pulls)
    if instruction := best_instruction(texts, set().union(*vouched, *aims, *(each.done for each in readings))):
        if _GO_AHEAD.match(instruction):
            return ""
        return " ".join(map(as_sentence, _with_its_remedy(instruction, texts)))
    if swaps := said_swaps(readings):
        return rewrite_sentence(swaps[0])
    if all(ASKING in each.notions for each in readings):
        return "Stop and ask me before the next step."
    return _about_length(texts)


def _with_its_remedy(instruction: str, texts: list[str]) -> list[str]:
    """A ban is of more use with the order that says what to do instead: "No sleeps. Wait for the element."."""
    if not read(instruction).rejected or read(instruction).wanted:
        return [instruction]
    following = [other for text in texts for one, other in pairwise(requests_in(text)) if one == instruction]
    elsewhere = [each for text in texts for each in requests_in(text) if each.lower().startswith("use ")]
    for remedy in (*following, *elsewhere):
        if is_general_order(remedy) and not read(remedy).rejected and len(instruction + remedy) <= _SHORT:
            return [instruction, remedy]
    return [instruction]


def rewrite_sentence(rewrite: Rewrite) -> str:
    old, new = (code_span(" ".join(side)) for side in rewrite[:2])
    if rewrite.old and rewrite.new:
        return f"Use {new} instead of {old}."
    return f"Run {code_span(rewrite.step)} {f'with {new}' if rewrite.new else f'without {old}'}."


def quoted(text: str) -> str:
    return f'"{quotation(text[:_LONGEST_QUOTE])}{"…" * (len(text) > _LONGEST_QUOTE)}"'


def _about_length(texts: list[str]) -> str:
    """Complaints about length seldom come as instructions."""
    about = [text for text in texts if LENGTH in terms_of(text)]
    if len(about) < 2:
        return ""
    named = re.search(
        r"(?im)\b(?:the|that|this|your) ((?:\w+ ){0,2}?\w+) (?:is|are|was) (?:\w+ )?too ", "\n".join(texts)
    )
    subject = f"the {named[1]}" if named else "what you write"
    return f"Keep {subject} short." if LENGTH in read(about[0]).rejected else f"Put more detail into {subject}."
