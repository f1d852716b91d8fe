"""Claude Code. Its records are read by `ingest.transcripts`."""

from ingest.clients.claude_code.setup import SETUP
from ingest.clients.client import Client
from ingest.folders import config_folder
from ingest.transcripts.files import find_transcripts
from ingest.vocabulary import CLAUDE_CODE, Manner

CLIENT = Client(
    CLAUDE_CODE,
    "Claude Code",
    config_folder,
    SETUP,
    find_transcripts,
    "ingest.clients.claude_code.reader",
    folder_variables=("CLAUDE_CONFIG_DIR",),
    forks_copy=True,
    manners={"dangerouslyDisableSandbox": Manner.UNSANDBOXED, "run_in_background": Manner.BACKGROUND},
    occasions={
        "AskUserQuestion": "when you have questions for me",
        "EnterPlanMode": "before you start on a change",
        "TaskCreate": "when a task has several steps",
        "TaskList": "when a task has several steps",
        "TodoWrite": "when a task has several steps",
        "WebSearch": "when you are unsure of a fact",
    },
    tool_words=(
        "ExitPlanMode",
        "MultiEdit",
        "NotebookEdit",
        "TaskUpdate",
        "TodoWrite",
        "ToolSearch",
        "WebFetch",
        "WebSearch",
    ),
    sandbox_words=("allowUnsandboxedCommands", "excludedCommands"),
    never_started=("Agent type ", "InputValidationError", "Error: No such tool"),
    own_helpers=("acompact", "aprompt_suggestion", "aside_question"),
)
