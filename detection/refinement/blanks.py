"""The placeholders in a skill's commands, and what stood in for them when the commands were run."""

import re
from collections.abc import Iterable, Sequence

from detection.evidence.placeholders import tokens_of
from detection.refinement.deeds import step_name
from detection.refinement.mentions import mentions_in
from detection.refinement.outline import outline_of

_BLANK = re.compile(r"<[^<>]+>|\[[^\]]+\]|\$\{?\w+\}?|\{[^}]*\}")
_MESSAGE = '"<message>"'  # As any message is stored.


def is_among(word: str, words: Iterable[str]) -> bool:
    """A placeholder stands for anything."""
    pattern = re.compile(".*".join(map(re.escape, _BLANK.split(word.strip("\"'")))), re.IGNORECASE)
    return any(pattern.fullmatch(each.strip("\"'")) or (each == _MESSAGE and word[0] == '"') for each in words)


def with_blanks(command: str, ran: Sequence[str], skill: str) -> str:
    """An argument that filled one of the skill's placeholders is written as the skill writes it."""
    filled: dict[str, str] = {}
    for mention in mentions_in(outline_of(skill)):
        for run in (tokens_of(each) for each in ran if step_name(each) == mention.step):
            pairs = list(zip(mention.text.split(), run, strict=False))
            if all(is_among(word, [value]) for word, value in pairs):
                filled |= {value: word for word, value in pairs if re.search("<.*>", word)}
    return " ".join(filled.get(word, word) for word in command.split(" "))
