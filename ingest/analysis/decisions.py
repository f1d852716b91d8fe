"""The user's answers to the agent's questions, and plans approved or sent back."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TypedDict

from ingest.timeline import CallData, TurnData
from ingest.vocabulary import Arrival, Outcome, Tool

_ANSWER = re.compile(r'"(.+?)"="(.*?)(?:"(?=, "|\.? |\.?$)|$)', re.DOTALL)
_ASKING = (Tool.QUESTION, Tool.PLAN)
_QUOTED = 300


class Decision(TypedDict):
    kind: str  # answer, plan-approved or plan-sent-back
    subject: str  # The question, or the plan's title.
    answer: str
    turn: str


def key_decisions(turns: Sequence[TurnData]) -> list[Decision]:
    found = []
    for turn, following in zip_longest(turns, turns[1:]):
        if turn.arrival == Arrival.PLAN:
            found.append(Decision(kind="plan-approved", subject=turn.text, answer="", turn=turn.uuid))
        for call in turn.calls:
            if call.tool in _ASKING:
                said = following.text[:_QUOTED] if following and following.typed else ""
                found += _decisions(call, turn.uuid, said)
    return found


def _decisions(call: CallData, turn: str, said_next: str) -> Iterator[Decision]:
    if call.tool == Tool.QUESTION:
        if call.outcome == Outcome.OK and call.output:
            only_asks = call.target and call.output.startswith(f'"{call.target}')  # It was cut before the answer.
            for question, answer in _ANSWER.findall(call.output) or [(call.target, "" if only_asks else call.output)]:
                yield Decision(kind="answer", subject=question, answer=answer, turn=turn)
    elif call.outcome == Outcome.OK:
        yield Decision(kind="plan-approved", subject=call.target, answer="", turn=turn)
    elif call.outcome == Outcome.REFUSED and said_next:  # With nothing said, it was taken to a fresh session.
        yield Decision(kind="plan-sent-back", subject=call.target, answer=said_next, turn=turn)
