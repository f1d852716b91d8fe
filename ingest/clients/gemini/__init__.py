"""Gemini CLI."""

from ingest.clients.client import Client
from ingest.clients.gemini.files import GEMINI, find_chats, gemini_folder
from ingest.clients.gemini.setup import SETUP
from ingest.vocabulary import Manner

CLIENT = Client(
    GEMINI,
    "Gemini CLI",
    gemini_folder,
    SETUP,
    find_chats,
    "ingest.clients.gemini.reader",
    folder_variables=("GEMINI_CLI_HOME",),
    manners={"is_background": Manner.BACKGROUND},
    occasions={
        "ask_user": "when you have questions for me",
        "google_web_search": "when you are unsure of a fact",
        "write_todos": "when a task has several steps",
    },
    tool_words=(
        "activate_skill",
        "grep_search",
        "invoke_agent",
        "list_directory",
        "read_file",
        "read_many_files",
        "run_shell_command",
        "save_memory",
        "web_fetch",
        "write_file",
    ),
    sandbox_words=("GEMINI_SANDBOX", "SEATBELT_PROFILE"),
)
