"""When the server refreshes. Each rest is a multiple of what the work cost, which bounds its share of a core."""

from dataclasses import dataclass

_STILL_MILLISECONDS = 4000  # Without a new line, after which no session counts as being written.
_LEAST_WHILE_WRITTEN = 120_000
_LONGEST = 300_000
_LOOK_SHARE, _WRITTEN_SHARE, _STILL_SHARE = 0.005, 0.01, 0.04


@dataclass
class Pace:
    """All in milliseconds. A look is a refresh with no new session behind it, which only checks the user's files."""

    asked: bool = True  # The user is waiting for the next one,
    behind_since: int | None = None  # or sessions have been read since the last.
    read_at: int = 0
    refreshed_at: int = 0
    cost: float = 0
    next_look: float = 0

    def note_reading(self, now: int) -> None:
        self.read_at, self.behind_since = now, self.behind_since or now

    def is_due(self, now: int) -> bool:
        if self.asked or now < self.refreshed_at:  # The clock has been put back.
            return True
        if self.behind_since is None:
            return now >= self.next_look
        if now - self.read_at >= _STILL_MILLISECONDS:
            return now >= self.refreshed_at + min(self.cost / _STILL_SHARE, _LONGEST)
        return now >= self.behind_since + min(max(self.cost / _WRITTEN_SHARE, _LEAST_WHILE_WRITTEN), _LONGEST)

    def note_refresh(self, now: int, cost: float, *, was_asked: bool) -> None:
        """One that was asked for, such as the first, says nothing about what the next will cost."""
        if not was_asked and self.behind_since is None:
            self.next_look = now + min(cost / _LOOK_SHARE, _LONGEST)
        elif not was_asked:
            self.refreshed_at, self.cost = now, cost
        self.behind_since = None
