"""This is in `ingest.text.cues`."""

from ingest.text.cues import phrase_cues

__all__ = ["phrase_cues"]
