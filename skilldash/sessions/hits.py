"""Where in a session a search matched."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.search import Term, Text
from skilldash.sessions.highlights import Parts, matcher, snippet


@dataclass(frozen=True)
class Hit:
    turn_uuid: str
    parts: Parts
    matches: int  # Messages, or commands, that hold as many of the terms.
    is_command: bool


def best_hits(texts: list[Text], terms: Sequence[Term]) -> list[Hit]:
    """The first of the messages that hold most of the terms, and the first of such commands."""
    patterns = [(term[0].lower(), matcher((term,))) for term in terms]
    found: dict[bool, list[tuple[int, str, str]]] = {False: [], True: []}
    turn = ""
    for _, _, uuid, text in sorted(texts, key=lambda each: each[:2]):
        turn, lowered = turn if uuid is None else uuid, text.lower()
        if held := sum([word in lowered and bool(pattern.search(text)) for word, pattern in patterns]):
            found[uuid is None].append((held, turn, text))
    hits = []
    for is_command, matching in found.items():
        if matching:
            held, turn, text = max(matching, key=lambda each: each[0])
            hits.append(Hit(turn, snippet(text, terms), sum(each[0] == held for each in matching), is_command))
    return hits
