"""The closed sets of words that observations are described in."""

from enum import StrEnum

CLAUDE_CODE = "claude-code"  # The id of the agent that a session is from, unless it says otherwise.
# Every reader spells these alike, whatever its agent does.
MCP_PREFIX = "mcp__"  # A server's tool is named `mcp__server__tool`.
EXIT_LINE = "Exit code"  # With its number, it opens the output of a command that failed.


class Tool(StrEnum):
    """What a call does, whatever the client names its tool."""

    SHELL = "shell"
    READ = "read"
    EDIT = "edit"
    WRITE = "write"
    SEARCH = "search"
    FIND = "find"
    FETCH = "fetch"
    DELEGATE = "delegate"
    SKILL = "skill"
    QUESTION = "question"
    PLAN = "plan"
    MCP = "mcp"
    OTHER = "other"


RELAYING = (Tool.MCP, Tool.OTHER, Tool.FETCH, Tool.DELEGATE)  # Their errors are worded by a server, a page or a model.


class Outcome(StrEnum):
    """How a call ended. Only FAILED is the tool's failure."""

    PENDING = "pending"
    OK = "ok"
    FAILED = "failed"
    REFUSED = "refused"  # by the person
    DENIED = "denied"  # by a rule or a hook, or for lack of anyone to ask
    INTERRUPTED = "interrupted"
    UNKNOWN = "unknown"  # It ended, and the history does not say how.


class Manner(StrEnum):
    """What a flag of a shell tool does, in the words of a rule."""

    UNSANDBOXED = "outside the sandbox"
    BACKGROUND = "in the background"


class Arrival(StrEnum):
    """How the message that starts a turn came in."""

    PROMPT = "prompt"
    QUEUED = "queued"  # typed while the agent was working
    REFUSAL = "refusal"  # typed with a refused call
    COMMAND = "command"  # a slash command; the text is its arguments
    PLAN = "plan"  # the client hands over an approved plan; the text is the plan's title
    NONE = "none"  # work with no message before it


TYPED = (Arrival.PROMPT, Arrival.QUEUED, Arrival.REFUSAL, Arrival.COMMAND)
ENDED = (Outcome.OK, Outcome.FAILED)  # It ran to an end that the history records.


class MessageKind(StrEnum):
    CORRECTION = "correction"
    FAILURE_REPORT = "failure-report"
    TEACHING = "teaching"
    OTHER = "other"


class EventKind(StrEnum):
    COMMAND = "command"  # name: without its slash; text: the arguments
    SKILL = "skill"  # loaded without a call. name: the skill; text: the Route
    SKILL_FOLDER = "skill-folder"  # name: the skill; text: the folder that it was loaded from
    SHELL = "shell"  # text: what the user ran with `!`
    INTERRUPTION = "interruption"
    REWIND = "rewind"  # the previous message was taken back
    COMPACTION = "compaction"
    API_ERROR = "api-error"
    AGENT_START = "agent-start"  # a subagent's own first record. name: its type; text: its call's id
    AGENT_END = "agent-end"  # name: the status; text: the ids of the task and of its call
    SESSION_START = "session-start"  # name: the source


class Route(StrEnum):
    """How a skill was activated."""

    TYPED = "typed"
    MODEL = "model"
    AGENT = "agent"  # preloaded by an agent, or chosen inside one


class RunOutcome(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    TURN_LIMIT = "turn-limit"
    INTERRUPTED = "interrupted"
    UNFINISHED = "unfinished"


class Origin(StrEnum):
    """What a session is known from."""

    TRANSCRIPT = "transcript"
    SUBAGENT = "subagent"  # only its subagents' files were found
    IMPORT = "import"


class Tier(StrEnum):
    PERSISTENT = "persistent"
    EPHEMERAL = "ephemeral"


class Intent(StrEnum):
    DEBUG = "debug"
    IMPLEMENT = "implement"
    REFACTOR = "refactor"
    TEST = "test"
    EXPLORE = "explore"
    DOCUMENT = "document"


class Workflow(StrEnum):
    TDD = "TDD"
    DEBUG = "Debug-Systematic"
    REFACTOR = "Refactor-Safe"
    EXPLORE = "Explore-Then-Implement"


class Result(StrEnum):
    """How a turn, a phase or a session ended."""

    SUCCESS = "success"
    PARTIAL = "partial"
    FAILURE = "failure"
