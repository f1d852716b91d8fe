"""Codex."""

from ingest.clients.client import Client
from ingest.clients.codex.files import CODEX, codex_home, find_rollouts
from ingest.clients.codex.setup import SETUP
from ingest.vocabulary import Manner

CLIENT = Client(
    CODEX,
    "Codex",
    codex_home,
    SETUP,
    find_rollouts,
    "ingest.clients.codex.reader",
    folder_variables=("CODEX_HOME",),
    manners={"require_escalated": Manner.UNSANDBOXED},
    occasions={
        "request_user_input": "when you have questions for me",
        "update_plan": "when a task has several steps",
    },
    tool_words=(
        "apply_patch",
        "exec_command",
        "shell_command",
        "spawn_agent",
        "view_image",
        "web_search",
        "write_stdin",
    ),
    sandbox_words=("escalated permissions", "sandbox escalation", "sandbox_permissions", "workspace-write"),
    never_started=("",),  # Its call returns as soon as the subagent runs.
)
