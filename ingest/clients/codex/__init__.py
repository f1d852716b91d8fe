"""Codex."""

from ingest.clients.client import Client
from ingest.clients.codex.files import codex_home
from ingest.clients.codex.setup import SETUP

CLIENT = Client("codex", "Codex", codex_home, SETUP)
