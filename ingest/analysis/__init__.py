"""What a session's records mean: its summary, and the kind and outcome of each turn."""

from ingest.timeline import SessionData


def analyse(sessions: list[SessionData]) -> None:
    """Work out and store the analysed fields of these sessions and their turns."""
