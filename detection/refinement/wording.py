"""The titles of lessons, and the sentence of a new step."""

import re
from collections.abc import Sequence

from detection.refinement.document.passages import first_passage
from detection.refinement.document.tree import Node, bare
from detection.refinement.statements import parts_of
from detection.safety import code_span, quotation
from ingest.text.sentences import is_order

_TIMING = re.compile(
    r"(.+?)( (?:before|after|whenever) (?:(?! or | and | it\b| th[ie]s)[^,.]|\.\w)+)"
    r"(?:[,.]| or | and | it\b| th[ie]s).*"
)
_UNFIT = re.compile(r"[,.] |^(?:Run|Use) |\b(?:it|one|them|these|this|that)\b")
_LONGEST_QUOTE = 100


def as_step(sentence: str, commands: Sequence[str]) -> str:
    """The user's sentence stays beside a command only if it is an order that says more than the command does."""
    command = " && ".join(commands)
    if not command:
        return sentence
    head, timing = (found[1], found[2]) if (found := _TIMING.fullmatch(sentence)) else (sentence.rstrip("."), "")
    more = parts_of(head.replace("`", "")) - parts_of(command) or head.startswith("Wait ")
    if (
        more
        and is_order(head.removeprefix("Always "))
        and not _UNFIT.search(head)
        and command not in head.replace("`", "")
    ):
        return f"{head}{timing}: {code_span(command)}."
    return f"Run {code_span(command)}{timing}."


def excerpt(node: Node) -> str:
    """By which a title calls a step."""
    commands = [each for each in node.commands if each.words[1:]]
    return code_span(commands[0].step) if commands else quoted(bare(first_passage(node).own).rstrip(".:"))


def quoted(text: str) -> str:
    return f'"{quotation(text[:_LONGEST_QUOTE])}{"…" * (len(text) > _LONGEST_QUOTE)}"'
