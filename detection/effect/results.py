"""What a comparison found. It holds no text from transcripts, and pages can read it without the statistics."""

from enum import StrEnum

from msgspec import Struct

from detection.models import Proposal

# Up to four measures are looked at again after every session. At 95%, chance alone would often pass for an effect.
LEVEL = 0.99
FEWEST_SESSIONS = 5  # On each side, before anything is said.
SETTLED_SESSIONS = 20  # On each side, before the lack of a difference is worth saying.
UNMEASURED = (Proposal.Kind.AGENT, Proposal.Kind.REPAIR)


class Verdict(StrEnum):
    WORSE = "worse"
    NEVER_LOADS = "never-loads"
    MIXED = "mixed"
    HELPED = "helped"
    NO_CHANGE = "no-change"
    TOO_EARLY = "too-early"


class Trouble(StrEnum):
    """What a proposal was meant to spare the user."""

    FAILURE = "failure"
    REMINDER = "reminder"
    FORGOTTEN_FILE = "forgotten-file"
    BREACH = "breach"


class Interval(Struct, frozen=True):
    value: float
    low: float
    high: float


class Side(Struct, frozen=True):
    """One measure, before or after."""

    estimate: Interval | None  # None without opportunities.
    opportunities: int = 0
    sessions: int = 0
    hits: int = 0  # For a rate.


class Measure(Struct, frozen=True):
    before: Side
    after: Side
    change: Interval | None = None  # A difference of rates, or a ratio of calls. None with too few sessions.
    direction: int = 0  # 1 if it clearly got better, -1 if clearly worse.
    decides: bool = True  # Whether the verdict takes it into account.


class Comparison(Struct, frozen=True):
    verdict: Verdict
    troubles: list[Trouble]
    recurrence: Measure | None  # Of those troubles, if it aims at any.
    corrections: Measure  # Of any kind.
    calls: Measure
    loading: Measure | None  # Only where an opportunity can pass without the skill.
    missed_turns: list[str] = []  # The latest opportunities at which it did not load,
    troubled_turns: list[str] = []  # and at which it went wrong.


def is_measured(proposal: Proposal) -> bool:
    """Of what Claude wrote, only a guard and a new skill show when they apply: by a command, and by being used."""
    if proposal.home == Proposal.Home.GUARD:
        return True
    return not proposal.by_claude or (proposal.kind, proposal.home) == (Proposal.Kind.CANDIDATE, Proposal.Home.SKILL)
