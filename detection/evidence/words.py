"""These are in `ingest.text.terms`."""

from ingest.text.terms import (
    BY_PRODUCT_TERMS,
    JOB_TERMS,
    PAGE_KIND,
    PATH,
    URL,
    VERB_TERMS,
    Words,
    slips,
    term_of,
    words_of,
)

__all__ = [
    "BY_PRODUCT_TERMS",
    "JOB_TERMS",
    "PAGE_KIND",
    "PATH",
    "URL",
    "VERB_TERMS",
    "Words",
    "slips",
    "term_of",
    "words_of",
]
