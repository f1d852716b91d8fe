"""A pattern and its evidence, as plain data that msgspec can store and read back."""

from datetime import date
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct, field

from ingest.clock import MINUTE, local_date

_QUARTER_HOUR = 15 * MINUTE  # Every time zone's day begins on one.


@lru_cache(maxsize=1 << 16)
def _date_of(quarter_hour: int) -> date:
    return local_date(quarter_hour * _QUARTER_HOUR)


class Kind(StrEnum):
    REQUEST = "request"
    ROUTINE = "routine"
    RECOVERY = "recovery"
    RULE = "rule"
    FILE_GROUP = "file-group"
    COMMAND = "command"
    FILE = "file"
    TOOL = "tool"
    APPROACH = "approach"  # A way of solving problems: one for each workflow type.


class Standing(StrEnum):
    OBSERVED = "observed"
    CANDIDATE = "candidate"
    HIGH = "high confidence"
    STRONG = "strong"


class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    """One turn in which a pattern was seen."""

    session_id: str
    family: str
    project_id: int
    turn_uuid: str  # Empty where the source has no messages.
    at: int
    succeeded: bool = True
    failed_calls: int = 0  # Those that the pattern would have spared.
    corrections: int = 0


class Quote(Struct, frozen=True):
    text: str
    session_id: str
    turn_uuid: str
    at: int


class Action(Struct, omit_defaults=True):
    """One step of a pattern, as a draft gives it."""

    name: str  # The step's name: `make lint`, `edit`, `mcp__tracker__get_issue`.
    sessions: int
    command: str = ""  # The usual command line, with `<placeholders>`. Empty unless it is a shell step.
    folder: str = ""  # Where it runs, if not at the project's root.
    files: list[str] = []  # What an edit or a read usually touches.
    optional: bool = False
    title: str = ""  # What the agent usually said that the command was for.
    arguments: str = ""  # Those that a skill is usually given.


class Recovery(Struct, omit_defaults=True):
    """A failure, and what was seen to mend it."""

    step: str
    error: str
    sessions: int  # In which it failed so.
    fixed: int  # In which this fix was followed by success.
    also: list[str] = []  # Other steps that fail in the same way.
    failing: str = ""  # The usual command that failed.
    instead: str = ""  # The command that worked in its place,
    # and how it differs: `-word`, `+word`, `quote`, `avoid`, `restore`,
    # or one of `step`, `folder`, `tool` and `parameter` with a name after it.
    change: str = ""
    commands: list[str] = []  # What was run before trying again.
    added: str = ""  # What was written into the code before trying again.
    wrong: list[str] = []  # The words that were tried where only one works.
    cause: str = ""  # In the agent's words.
    always: bool = False  # The failing form hardly ever works.
    silent: bool = False  # It exits 0.

    @property
    def remedy(self) -> list[str]:
        """The commands of the fix. The first is empty if none took the failing one's place."""
        return [self.instead, *self.commands]


class Rule(Struct, omit_defaults=True):
    """Something that the user keeps having to say."""

    text: str  # The most typical wording.
    sessions: int
    follow_up: bool = False  # It is asked for after the agent has stopped.
    variants: list[str] = []
    command: str = ""  # What the agent then runs.
    files: list[str] = []  # What the agent then changes.
    commands: list[str] = []  # What it usually runs, of the commands that the words name.
    unasked: bool = False  # The words are an order, which the rule makes a default.
    condition: str = ""  # When it applies, as words that can open a sentence.
    before_editing: bool = False  # The agent then leaves the files alone.
    position: int = 0  # Among the clauses of its message.


class FileGroup(Struct, omit_defaults=True):
    paths: list[str]  # Files or glob patterns.
    sessions: int
    out_of: int  # Sessions that changed the first of them.
    created: bool = False  # The first is a new file, and the others list it.
    phase: str = ""


class Context(Struct, omit_defaults=True):
    """What the supporting sessions have in common."""

    intent: str = ""
    domains: list[str] = []
    workflow: str = ""
    success_rate: float | None = 1.0  # None where the history does not say how most of the work ended.
    minutes: float = 0  # The median length of a session.
    design_patterns: list[str] = []
    files: list[str] = []
    tools: list[str] = []
    phase: str = ""


class Confidence(Struct, frozen=True):
    total: float = 0
    parts: dict[str, float] = {}  # Each part's share of the total, by name.


class Overlap(Struct, frozen=True):
    """An installed skill, command or instruction file that says some of the same."""

    name: str
    path: str
    share: float  # Of the pattern's content.
    missing: list[str] = []  # What the pattern would add: material for a refinement.


class Pattern(Struct, omit_defaults=True):
    kind: Kind
    key: str  # What recurs, in a line. Unique in its project, but it can change as evidence grows.
    occurrences: list[Occurrence]  # Oldest first.
    name: str = ""
    title: str = ""
    purpose: str = ""  # What it does, where its steps do not say so well.
    scope: str = "project"  # or "user"
    project_id: int = 0  # The project with most of the evidence.
    project_path: str = ""
    out_of: int = 0  # Sessions that were mined,
    since: int = 0  # and those of them that began after it was last seen.

    quotes: list[Quote] = []  # Most typical first.
    triggers: list[str] = []  # Wordings of the request that came up in several sessions.
    words: list[str] = []  # What the requests share, most telling first.
    pasted: bool = False  # The request comes with text pasted from elsewhere.
    argument: str = ""  # What kind of value the request takes, if it takes one: `url`, `path`, `number`.
    actions: list[Action] = []
    stops_before: str = ""  # What the agent then leaves to the user: `edit`, `git commit` or `git push`.
    recoveries: list[Recovery] = []
    rules: list[Rule] = []
    file_groups: list[FileGroup] = []
    context: Context = field(default_factory=Context)

    specificity: float = 0  # From 0 to 1: how little of it an agent could guess.
    features: dict[str, float] = {}  # What its miner found out, by the names in `detection.selection`.
    overlaps: list[Overlap] = []
    told: list[str] = []  # The agents whose instruction files say it already.
    left_out: str = ""  # Why it is no candidate, in a sentence. Empty for a candidate.
    held: bool = False  # It repeats, and was left out only because it is not ready to accept.
    merged_into: str = ""  # The key of the pattern that holds it.

    # These depend on the date, and are set by ranking.
    confidence: Confidence = Confidence()
    standing: Standing = Standing.OBSERVED
    usefulness: float = 0
    reason: str = ""  # Why it ranks where it does, in a sentence.

    @property
    def home(self) -> str:
        """What is always true belongs in CLAUDE.md, which is always read."""
        return "skill" if self.kind in (Kind.REQUEST, Kind.ROUTINE, Kind.APPROACH) else "rule"

    @property
    def usual_actions(self) -> list[Action]:
        return [action for action in self.actions if not action.optional]

    @property
    def sessions(self) -> int:
        """With a family of forks as one."""
        return len({each.family for each in self.occurrences})

    @property
    def session_ids(self) -> list[str]:
        return list(dict.fromkeys(each.session_id for each in self.occurrences))

    @property
    def turn_uuids(self) -> list[str]:
        return list(dict.fromkeys(each.turn_uuid for each in self.occurrences if each.turn_uuid))

    @property
    def project_ids(self) -> list[int]:
        return sorted({each.project_id for each in self.occurrences})

    @property
    def days(self) -> int:
        return len({_date_of(each.at // _QUARTER_HOUR) for each in self.occurrences})

    @property
    def first_seen(self) -> int:
        return self.occurrences[0].at

    @property
    def last_seen(self) -> int:
        return self.occurrences[-1].at


class Known(Struct, frozen=True):
    """Instructions that the agent already has: a skill, a command, or a CLAUDE.md and its imports."""

    name: str  # Empty for an instruction file.
    path: str
    text: str
    clients: tuple[str, ...] = ()  # The agents that load it. None stands for all.
