"""What kind of message the user typed: a correction, a failure report, teaching or other."""

from ingest.analysis.messages.kinds import classify_messages

__all__ = ["classify_messages"]
