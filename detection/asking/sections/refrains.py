"""Clauses that the user typed in several sessions. Cutting long messages could hide them."""

import re
from collections import defaultdict

from detection.asking.history import History
from detection.asking.sections.section import Section, best_of
from ingest.text.sentences import sentences
from ingest.text.terms import words_of
from ingest.timeline import TurnData

_CLAUSE_END = re.compile(r"[，；;]")


def refrains(history: History, room: int) -> Section:
    said: dict[tuple[str, ...], list[TurnData]] = defaultdict(list)
    wording = {}
    for turn in history.turns.values():
        for clause in sentences(_CLAUSE_END.sub("\n", turn.own_words)):
            if len(terms := tuple(words_of(clause))) > 1:
                said[terms].append(turn)
                wording[terms] = clause
    # The clauses of one template come in the same turns, and make one entry.
    together = defaultdict(list)
    for terms, turns in said.items():
        if history.count_sessions(turns) > 2:
            together[history.count_sessions(turns), history.cite(turns)].append(wording[terms])
    entries = [
        f"- {history.line(' / '.join(clauses), 400)} ({sessions} sessions: {cited})"
        for (sessions, cited), clauses in sorted(together.items(), reverse=True)
    ]
    return best_of(entries, room, "repeated clause")
