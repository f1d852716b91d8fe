"""One time that a rule was broken, and a rule with all of those."""

from dataclasses import dataclass
from typing import NamedTuple


class Breach(NamedTuple):
    at: int
    session_id: str
    turn_uuid: str
    family: str
    text: str  # The command, the edited file, or what the user said.
    was_said: bool = False


@dataclass(frozen=True)
class BrokenRule:
    line: int
    text: str
    since: int
    breaches: list[Breach]  # Oldest first.
    proposal_id: str = ""  # Of its guard, in any state.

    @property
    def sessions(self) -> int:
        """With a family of forks as one."""
        return len({each.family for each in self.breaches})
