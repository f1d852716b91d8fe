"""These are in `ingest.text.lexicon`."""

from ingest.text.lexicon import CONDITIONS, DESCRIBING, FILLER, PLACING, REJECTING, SYNONYMS, WANTING
from ingest.text.lexicon import ORDERS as VERBS

__all__ = ["CONDITIONS", "DESCRIBING", "FILLER", "PLACING", "REJECTING", "SYNONYMS", "VERBS", "WANTING"]
