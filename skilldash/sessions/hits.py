"""Where in a session a search matched."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingest.search import Term, Text, as_phrase, folded
from skilldash.sessions.highlights import Parts, matcher, snippet


@dataclass(frozen=True)
class Hit:
    turn_uuid: str
    parts: Parts
    matches: int  # Messages, or commands, that fit the query as well.
    is_command: bool


class _Fit(NamedTuple):
    """How well a text answers the query. Each field counts for more than those after it."""

    as_typed: bool  # In whole words, with its punctuation: `/clear` and not "clear".
    as_phrase: bool
    terms: int


def best_hits(texts: list[Text], terms: Sequence[Term], query: str = "") -> list[Hit]:
    """The first of the messages that fit best, and the first of such commands. The better of the two comes first."""
    patterns = [(term[0], matcher((term,))) for term in set(terms)]
    phrase, typed = matcher((as_phrase(terms),)), _as_typed(query)
    found: dict[bool, list[tuple[_Fit, str, str]]] = {False: [], True: []}
    turn = ""
    for _, _, uuid, text in sorted(texts, key=lambda each: each[:2]):
        turn, plain = turn if uuid is None else uuid, folded(text)
        if held := sum([word in plain and bool(pattern.search(plain)) for word, pattern in patterns]):
            in_a_row = held == len(patterns) and bool(phrase.search(plain))
            found[uuid is None].append((_Fit(in_a_row and bool(typed.search(plain)), in_a_row, held), turn, text))
    hits = []
    for is_command, matching in found.items():
        if matching:
            best, turn, text = max(matching, key=lambda each: each[0])
            alike = sum(fit[1:] == best[1:] for fit, _, _ in matching)
            hits.append((best, Hit(turn, snippet(text, terms), alike, is_command)))
    return [hit for _, hit in sorted(hits, key=lambda each: each[0], reverse=True)]


def _as_typed(query: str) -> re.Pattern[str]:
    words = r"\s+".join(map(re.escape, folded(query).replace('"', " ").split()))
    return re.compile(rf"(?<!\w){words}(?!\w)")
