"""What each failed call, refused call and correction cost, in time and tokens.

A call costs the time from its start to the reply that had to deal with it, and that reply's tokens. A correction
costs the first five minutes of the turn that it starts, subagents included, less whatever the calls in them have been
charged. What comes later is mostly new work: on public histories, single turns of that kind ran for an hour.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from django.db import connection, transaction

from ingest.clock import MINUTE
from ingest.models import Setback, Turn
from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import MessageKind, Outcome, Tool

LONGEST_WAIT = 5 * MINUTE  # Any longer between two records, and the user was probably away from a prompt.
_MENDING = 5 * MINUTE

_KINDS: dict[str, str] = {
    Outcome.FAILED: Setback.Kind.FAILED,
    Outcome.REFUSED: Setback.Kind.REFUSED,
    Outcome.DENIED: Setback.Kind.REFUSED,
}
_ANSWERED = (Tool.PLAN, Tool.QUESTION)  # To refuse one of these is to answer it.
_REPLIES = """
    SELECT at, position, agent, input_tokens + output_tokens + cache_read_tokens + cache_write_tokens
    FROM ingest_reply WHERE session_id = %s"""
_INSERT = (
    "INSERT INTO ingest_setback (session_id, turn_uuid, key, at, kind, ms, tokens) VALUES (%s, %s, %s, %s, %s, %s, %s)"
)


class _Reply(NamedTuple):
    at: int
    position: int
    agent: str
    tokens: int


_Charge = tuple[int, int, str, int, int]  # The key, time, kind, milliseconds and tokens.


def store_setbacks(sessions: Sequence[SessionData]) -> None:
    """Their turns must have been analysed."""
    ids = [session.id for session in sessions]
    corrections = Turn.objects.filter(session__in=ids, kind=MessageKind.CORRECTION)
    keys = dict(corrections.values_list("uuid", "key"))
    rows = [
        (session.id, turn.uuid, *charge)
        for session in sessions
        if any(turn.uuid in keys or any(map(_kind, turn.calls)) for turn in session.turns)
        for turn, own in _by_turn(session.turns, _replies(session.id))
        for charge in _charges(turn, own, keys.get(turn.uuid))
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        Setback.objects.filter(session__in=ids).delete()
        cursor.executemany(_INSERT, rows)


def _replies(session: str) -> list[_Reply]:
    with connection.cursor() as cursor:
        return sorted(map(_Reply._make, cursor.execute(_REPLIES, [session]).fetchall()))


def _by_turn(turns: list[TurnData], replies: list[_Reply]) -> Iterator[tuple[TurnData, list[_Reply]]]:
    starts = [bisect_left(replies, (turn.at, turn.position)) for turn in turns]
    for turn, (start, end) in zip(turns, pairwise([*starts, len(replies)]), strict=True):
        yield turn, replies[start:end]


def _kind(call: CallData) -> str:
    if call.outcome == Outcome.OK:
        return Setback.Kind.MASKED if call.output and call.tool == Tool.SHELL else ""
    return "" if call.tool in _ANSWERED and not call.failed else _KINDS.get(call.outcome, "")


def _charges(turn: TurnData, replies: list[_Reply], correction: int | None) -> Iterator[_Charge]:
    wrong = [(call, kind) for call in turn.calls if (kind := _kind(call))]
    if not wrong and correction is None:
        return
    calls = (*turn.calls, *turn.agent_calls)
    times = (at for call in calls for at in (call.at, call.ended_at))
    moments = sorted({turn.at, *(reply.at for reply in replies), *(at for at in times if at > turn.at)} - {0})
    # What is not yet charged: the wait that follows each moment, and each reply's tokens.
    waits = {start: min(end - start, LONGEST_WAIT) for start, end in pairwise(moments)}
    tokens = {reply: reply.tokens for reply in replies}
    own = [reply for reply in replies if not reply.agent]
    for call, kind in wrong:
        ended = max(call.at, call.ended_at)
        index = max(bisect_left(own, (ended,)), bisect_right(own, (call.at, call.position + 1)))
        answer = own[index] if index < len(own) else None
        span = moments[bisect_left(moments, call.at) : bisect_left(moments, answer.at if answer else ended)]
        yield call.key, call.at, kind, sum(waits.pop(at, 0) for at in span), tokens.pop(answer, 0) if answer else 0
    if correction is not None:
        end = turn.at + _MENDING
        ms = sum(min(wait, end - at) for at, wait in waits.items() if at < end)
        yield correction, turn.at, Setback.Kind.CORRECTION, ms, sum(n for reply, n in tokens.items() if reply.at <= end)
