"""What a comparison found. It holds no text from transcripts, and pages can read it without the statistics."""

from enum import StrEnum

from msgspec import Struct

# Three measures are looked at again after every session. At 95%, chance alone would often pass for an effect.
LEVEL = 0.99
FEWEST_SESSIONS = 5  # On each side, before anything is said.
SETTLED_SESSIONS = 20  # On each side, before the lack of a difference is worth saying.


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
    CORRECTION = "correction"  # Any at all: the proposal aims at nothing narrower.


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
    trouble: Trouble
    recurrence: Measure
    calls: Measure
    loading: Measure | None = None  # A rule is always read.
    missed_turns: list[str] = []  # The latest opportunities at which it did not load,
    troubled_turns: list[str] = []  # and at which the trouble came back.
