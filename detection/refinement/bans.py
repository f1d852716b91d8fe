"""Whether a ban forbids what a passage orders, or only a part of it."""

import re
from collections.abc import Iterable

from detection.refinement.deeds import step_name
from detection.refinement.statements import LENGTH, gist_of, parts_of, read
from ingest.text import lexicon
from ingest.text.notions import ASKING, LATER, notion_words, notions_in, wants_sooner

_OPENING = re.compile(r"(?i)\b(?:do not|don'?t|never|no need to|no|not|skip|stop|avoid|drop|remove|leave(?: out)?) ")
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|twice|while)\b")
_ANY_DEED = gist_of(
    "touch open alone bother step thing during yourself hard plain command script section bit future anymore"
)


def forbids_outright(sentence: str, passage: str, topic: set[str]) -> bool:
    """ "Never force push" and "no tests for docs" leave pushing and testing alone: they name what the passage lacks."""
    if not (banned := _banned(sentence)) or _CONDITION.search(banned):
        return False
    stated = gist_of(passage)
    explained = parts_of(" ".join(word for each in stated for word in notion_words(each, banned)))
    named = {term for term in parts_of(banned) if term.isalnum()} - _ANY_DEED - {LENGTH}
    return bool(explained or named & stated) and named <= stated | explained | topic


def bans_by_name(sentence: str, commands: Iterable[str]) -> bool:
    """It forbids running one of them in so many words, and so no other that only has a word in common."""
    banned = re.sub(r"^(?:run|running) ", "", _banned(sentence).replace("`", ""))
    steps = (step for step in map(step_name, commands) if " " in step)
    return any(banned == step or (banned == step.partition(" ")[2] and not banned.isalpha()) for step in steps)


def is_narrower(sentence: str, passage: str, topic: set[str]) -> bool:
    """It is a ban that can stand beside the passage."""
    first = _OPENING.match(sentence)
    said = read(sentence)
    return bool(first) and not said.swap and not forbids_outright(sentence, passage, topic)


def outright_bans(orders: Iterable[str], passage: str, topic: set[str]) -> list[str]:
    """None if as many of the bans that touch the passage are narrower, or if one has a condition."""
    touching = [each for each in orders if gist_of(_banned(each)) & gist_of(passage) - _ANY_DEED]
    whole = [each for each in touching if forbids_outright(each, passage, topic)]
    conditional = any(_CONDITION.search(_banned(each)) for each in touching)
    return whole if len(whole) * 2 >= len(touching) and not conditional else []


def _banned(sentence: str) -> str:
    """The words after the "no", to the end of its clause. Empty where that only makes something wait."""
    found = _OPENING.search(sentence)
    if not found or wants_sooner(sentence) or LATER.search(sentence) or ASKING in notions_in(sentence):
        return ""
    banned = re.split(r"[,;] |\.(?: |$)| and ", sentence[found.end() :])[0]
    left = found[0].lower() == "leave " and not re.search(r"\b(?:alone|out|be)\b", banned)
    return "" if left or banned.lower().partition(" ")[0] in lexicon.REJECTING else banned
