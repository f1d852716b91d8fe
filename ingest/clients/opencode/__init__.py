"""OpenCode."""

from ingest.clients.client import Client
from ingest.clients.opencode.files import OPENCODE, find_sessions, opencode_folder
from ingest.clients.opencode.setup import SETUP

CLIENT = Client(
    OPENCODE,
    "OpenCode",
    opencode_folder,
    SETUP,
    find_sessions,
    "ingest.clients.opencode.reader",
    folder_variables=("XDG_DATA_HOME", "XDG_CONFIG_HOME", "OPENCODE_DB"),
    occasions={
        "question": "when you have questions for me",
        "todowrite": "when a task has several steps",
        "websearch": "when you are unsure of a fact",
    },
    tool_words=("apply_patch", "codesearch", "multiedit", "todoread", "todowrite", "webfetch", "websearch"),
    never_started=("Unknown agent type",),
)
