"""These are in `ingest.text`."""

from ingest.text.lexicon import CONDITIONS, DESCRIBING, FILLER, PLACING, REJECTING, WANTING
from ingest.text.lexicon import ORDERS as VERBS
from ingest.text.thesaurus import SYNONYMS

__all__ = ["CONDITIONS", "DESCRIBING", "FILLER", "PLACING", "REJECTING", "SYNONYMS", "VERBS", "WANTING"]
