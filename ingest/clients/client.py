"""All that is known about one agent."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ingest.clients.setup import Setup


@dataclass(frozen=True)
class Client:
    id: str  # Stored with each session, so it never changes.
    name: str
    folder: Callable[[], Path]  # Where its histories are. The environment is read at every call.
    setup: Setup
