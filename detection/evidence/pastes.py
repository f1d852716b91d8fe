"""Prose that is part of a paste, which only its recurring shows."""

from collections import Counter
from dataclasses import replace

from ingest.pasting import passages
from ingest.timeline import SessionData, TurnData


def with_whole_pastes(sessions: list[SessionData]) -> list[SessionData]:
    """Where the same output is followed by the same words in two sessions, the program wrote those too."""
    tails = {turn.uuid: tail for session in sessions for turn in session.turns if (tail := _tail(turn))}
    seen = {(session.family, tails[turn.uuid]) for session in sessions for turn in session.turns if turn.uuid in tails}
    counts = Counter(tail for _, tail in seen)
    echoed = {uuid for uuid, tail in tails.items() if counts[tail] > 1}

    def marked(turn: TurnData) -> TurnData:
        if turn.uuid not in echoed:
            return turn
        return replace(turn, pasted=[[len(turn.text) - len(tails[turn.uuid]), len(turn.text)]])

    return [replace(session, turns=list(map(marked, session.turns))) for session in sessions] if echoed else sessions


def _tail(turn: TurnData) -> str:
    """From the first line of output on, if prose follows it. What the client marked needs no guess."""
    parts = passages(turn.text) if "\n" in turn.text and not turn.pasted else []
    first = next((index for index, each in enumerate(parts[:-1]) if each.pasted), None)
    return "" if first is None else "".join(each.text for each in parts[first:])
