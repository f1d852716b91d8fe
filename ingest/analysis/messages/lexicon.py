"""These are in `ingest.text.phrasebook`."""

from ingest.text.phrasebook import OPENINGS, PHRASES

__all__ = ["OPENINGS", "PHRASES"]
