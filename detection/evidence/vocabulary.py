"""These are in `ingest.text.lexicon`."""

from ingest.text.lexicon import (
    BY_PRODUCTS,
    COURTESY,
    FAILURE,
    FUNCTION_WORDS,
    GENERAL_VERBS,
    IN_ENGLISH,
    INSTRUCTION,
    PERSONAL,
    REMARK,
    VERBS,
    word_set,
)

__all__ = [
    "BY_PRODUCTS",
    "COURTESY",
    "FAILURE",
    "FUNCTION_WORDS",
    "GENERAL_VERBS",
    "INSTRUCTION",
    "IN_ENGLISH",
    "PERSONAL",
    "REMARK",
    "VERBS",
    "word_set",
]
