"""A typed message together with the work that it answers."""

from collections.abc import Iterator
from dataclasses import dataclass

from ingest.timeline import CallData, SessionData, TurnData
from ingest.vocabulary import Arrival, Outcome


@dataclass(slots=True)
class Exchange:
    turn: TurnData
    answered: TurnData | None  # The latest turn in which the agent did anything.
    interrupted: bool

    @property
    def stopped_call(self) -> CallData | None:
        """The call that the user refused or cut off just before typing."""
        for call in reversed(self.answered.calls[-3:] if self.answered else ()):
            if call.outcome == Outcome.REFUSED or (call.outcome == Outcome.INTERRUPTED and self.interrupted):
                return call
        return None


def exchanges(session: SessionData) -> Iterator[Exchange]:
    """A message that got no reply, because it was taken back or another followed at once, hides nothing before it."""
    # A fork's first message answers work that is stored with the original.
    answered = TurnData("", session.id, 0, 0, Arrival.NONE, "") if session.is_fork else None
    interrupted = False
    for turn in session.turns:
        if turn.typed:
            yield Exchange(turn, answered, interrupted)
        if turn.replies or turn.calls:
            answered, interrupted = turn, False
        if turn.arrival != Arrival.NONE or answered:
            interrupted |= turn.was_interrupted
