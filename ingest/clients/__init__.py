"""The agents whose histories are read, and for which lessons are written. Each has one record."""

from ingest.clients import claude_code, codex, gemini, opencode
from ingest.clients.client import Client

__all__ = ["CLIENTS", "Client", "client_name"]

CLIENTS: dict[str, Client] = {each.CLIENT.id: each.CLIENT for each in (claude_code, codex, gemini, opencode)}


def client_name(id: str) -> str:
    return CLIENTS[id].name if id in CLIENTS else id
