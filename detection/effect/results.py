"""What a comparison found. Pages can read it without the statistics."""

from enum import StrEnum

from msgspec import Struct

from detection.models import Proposal

# Up to four measures are looked at again after every session. At 95%, chance alone would often pass for an effect.
LEVEL = 0.99
FEWEST_SESSIONS = 5  # Since the acceptance, before there is a verdict.
FEWEST_BEFORE = 3  # And earlier, for jobs to be compared. A proposal rests on as few.
SETTLED_SESSIONS = 20  # Since the acceptance, before the lack of a difference is worth saying.
UNMEASURED = (Proposal.Kind.AGENT, Proposal.Kind.REPAIR)


class Verdict(StrEnum):
    WORSE = "worse"
    NEVER_LOADS = "never-loads"
    MIXED = "mixed"
    HELPED = "helped"
    NO_CHANGE = "no-change"
    TOO_EARLY = "too-early"
    CANNOT_TELL = "cannot-tell"  # There are counts, and waiting would not make a verdict of them.
    NOT_MEASURED = "not-measured"  # Nothing in a session shows whether it applies.


class Trouble(StrEnum):
    """What a proposal was meant to spare the user."""

    FAILURE = "failure"
    REMINDER = "reminder"
    FORGOTTEN_FILE = "forgotten-file"
    BREACH = "breach"


class Concern(Struct, frozen=True):
    """One trouble by name. It is text from transcripts, so forgetting and redaction drop every stored comparison."""

    trouble: Trouble
    subject: str  # The command, the user's words or the file.
    error: str = ""
    also: tuple[str, ...] = ()  # Other commands whose failures with this error count.


class Doubt(StrEnum):
    """Why the proposal gets no credit or blame for a change in its trouble."""

    TOO_RARE = "too-rare"
    ALREADY_OVER = "already-over"
    ALREADY_RISING = "already-rising"
    OTHER_WORK = "other-work"


class Interval(Struct, frozen=True):
    value: float
    low: float
    high: float


class Side(Struct, frozen=True):
    """One measure, before or after."""

    estimate: Interval | None  # None without opportunities.
    opportunities: int = 0
    sessions: int = 0
    hits: int = 0  # For a rate,
    struck: int = 0  # and the sessions that had any.


class Measure(Struct, frozen=True):
    before: Side
    after: Side
    change: Interval | None = None  # A difference of rates, or a ratio of calls. None with too few sessions.
    direction: int = 0  # 1 if it clearly got better, -1 if clearly worse.
    decides: bool = True  # Whether the verdict takes it into account.

    @property
    def is_no_rarer(self) -> bool:
        return self.after.struck * self.before.sessions >= self.before.struck * self.after.sessions


class Comparison(Struct, frozen=True):
    verdict: Verdict
    troubles: list[Trouble]
    recurrence: Measure | None  # Of those troubles, if it aims at any.
    corrections: Measure  # Of any kind.
    calls: Measure
    loading: Measure | None  # Only where an opportunity can pass without the skill.
    missed_turns: list[str] = []  # The latest opportunities at which it did not load,
    troubled_turns: list[str] = []  # and at which it went wrong.
    concerns: list[Concern] = []
    doubt: Doubt | None = None
    needed: int = 0  # Further sessions without the trouble that would bring a verdict.
    topic: list[str] = []  # The work in which it came up,
    on_topic: int = 0  # and the sessions since that did such work.
    unjudged: int = 0  # Sessions since that do not record how their commands ended.
