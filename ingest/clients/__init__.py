"""The agents whose histories are read, and for which lessons are written. Each has one record."""

from collections.abc import Iterator
from contextlib import suppress

from ingest.batch import Bookmark, Piece
from ingest.clients import claude_code, codex, gemini, opencode
from ingest.clients.client import Client, Opening
from ingest.clients.logs import Readable, UnknownShape
from ingest.vocabulary import Manner

__all__ = ["CLIENTS", "FOLDER_VARIABLES", "Client", "client_name", "manner_of", "opening_of", "pieces_of"]

CLIENTS: dict[str, Client] = {each.CLIENT.id: each.CLIENT for each in (claude_code, codex, gemini, opencode)}
FOLDER_VARIABLES = tuple(name for each in CLIENTS.values() for name in each.folder_variables)


def client_name(id: str) -> str:
    return CLIENTS[id].name if id in CLIENTS else id


def manner_of(parameter: str) -> Manner | None:
    return next((each.manners[parameter] for each in CLIENTS.values() if parameter in each.manners), None)


def pieces_of(log: Readable, bookmark: Bookmark) -> Iterator[Piece]:
    return CLIENTS[log.client].reader.read_new(log, bookmark)


def opening_of(log: Readable) -> Opening:
    """Empty if the log is gone or does not say."""
    with suppress(OSError, ValueError, UnknownShape):
        return CLIENTS[log.client].reader.opening(log)
    return Opening()
