"""Finding the words that a model quotes. It mends typing slips and drops a word, so they need not be exact."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property

from detection.asking.history import History
from detection.patterns import Quote
from ingest.text.terms import term_of
from ingest.text.tokens import units
from ingest.timeline import TurnData

GAP = re.compile(r"\[…\]|…|\.{3}|⏎")
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？\n]")
_CLAUSE_END = re.compile(rf"{_SENTENCE_END.pattern}|[,;，；]")
_NEGATION = re.compile("no|not|never|doesnt|shouldnt|cant|without|nicht|nie|pas|jamais|nunca|não|не|不|别|別")
_ALIKE = 0.75
_SLACK = 2  # Words on either side of a quotation that are read with it, lest it leave off a "never".


def tokens_of(text: str) -> list[str]:
    return [_plain(word[0]) for word in units(text)]


def negated_terms(text: str) -> list[set[str]]:
    """For each clause with a negation, the terms that follow it. In some languages they all come before."""
    found = []
    for tokens in map(tokens_of, _CLAUSE_END.split(text)):
        if marks := [at for at, token in enumerate(tokens) if _NEGATION.fullmatch(token)]:
            found.append({*map(term_of, tokens[marks[0] :])} - {""} or {*map(term_of, tokens)})
    return found


def is_faithful(quotation: str, typed: str) -> bool:
    """Whether each word that carries meaning was typed, perhaps with a slip."""
    known = tokens_of(typed)
    telling = (word for word in tokens_of(quotation) if term_of(word))
    return all(word in known or get_close_matches(word, known, cutoff=_ALIKE) for word in telling)


def _plain(token: str) -> str:
    return re.sub("['’]", "", token.casefold()).replace("dont", "not")


class Said:
    """Everything that a person typed in the project."""

    def __init__(self, history: History) -> None:
        self._history = history

    @cached_property
    def texts(self) -> dict[str, str]:
        """By turn, as the brief shows them."""
        words = ((turn.uuid, turn.own_words) for turn in self._history.turns.values())
        return {uuid: self._history.tidy(text) for uuid, text in words if text}

    @cached_property
    def _vocabulary(self) -> dict[str, set[str]]:
        return {uuid: set(tokens_of(text)) for uuid, text in self.texts.items()}

    def find(self, quotation: str, likely: Iterable[TurnData] = ()) -> Quote | None:
        """The whole sentences that hold it, as they were typed."""
        parts = [tokens for part in GAP.split(quotation[:2000]) if (tokens := tokens_of(part))]
        wanted = {token for part in parts for token in part}
        for uuid in dict.fromkeys([*(turn.uuid for turn in likely), *reversed(self.texts)]) if parts else ():
            if len(wanted & self._vocabulary.get(uuid, set())) < _ALIKE * len(wanted):
                continue
            text, turn = self.texts[uuid], self._history.turns[uuid]
            spans = [span for part in parts if (span := _locate(part, text))]
            if len(spans) == len(parts):
                return Quote(_sentences(text, min(spans)[0], max(spans)[1]), turn.session_id, uuid, turn.at)
        return None


def _locate(wanted: list[str], text: str) -> tuple[int, int] | None:
    words = list(units(text))
    typed = [_plain(word[0]) for word in words]
    anchor = SequenceMatcher(None, wanted, typed, autojunk=False).find_longest_match()
    start = max(0, anchor.b - anchor.a - _SLACK)
    window = typed[start : anchor.b - anchor.a + len(wanted) + _SLACK]
    blocks = SequenceMatcher(None, wanted, window, autojunk=False).get_matching_blocks()[:-1]
    if sum(block.size for block in blocks) < _ALIKE * len(wanted):
        return None
    first, last = start + blocks[0].b, start + blocks[-1].b + blocks[-1].size - 1
    lead_in = re.split(r"[^\w\s'’]|\n", text[: words[first].start()])[-1]
    negated = any(map(_NEGATION.fullmatch, [*tokens_of(lead_in)[-_SLACK:], *typed[first : last + 1]]))
    return (words[first].start(), words[last].end()) if negated == any(map(_NEGATION.fullmatch, wanted)) else None


def _sentences(text: str, start: int, end: int) -> str:
    opening = max((found.end() for found in _SENTENCE_END.finditer(text, 0, start)), default=0)
    closing = _SENTENCE_END.search(text, end)
    return " ".join(text[opening : closing.end() if closing else None].split())[:600]
