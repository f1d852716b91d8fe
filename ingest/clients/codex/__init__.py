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
    never_started=("",),  # Its call returns as soon as the subagent runs.
)
