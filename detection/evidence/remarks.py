"""The agent's own words for what a command is for, and for why one failed."""

import re
from collections import Counter
from collections.abc import Sequence

from detection.evidence.messages import one_off_details
from ingest.text.lexicon import PERSONAL, POINTERS
from ingest.text.sentences import first_word, is_order, sentences
from ingest.text.terms import words_of

_TITLE = 60
_CAUSE = 140
_RETRY = re.compile(r"(?i)^(?:re-?(?:run|try|check|verify)|verify|confirm|final)\b|\b(?:again|after|still)\b")
_EXPLAINS = re.compile(r"(?i)\b(?:is|are|has|have|needs?|requires?|lives?|doesn't|isn't|aren't|not)\b")


def usual_title(descriptions: Sequence[tuple[str, str]], units: int) -> str:
    """`descriptions` are (unit, text). The result is one of them, with no word that only one of the units used."""
    shares = Counter(term for _, term in {(unit, term) for unit, text in descriptions for term in words_of(text)})
    usable = [
        text
        for _, text in descriptions
        if 0 < len(text) <= _TITLE and not one_off_details(text) and not _RETRY.search(text)
        if words_of(text) and all(shares[term] >= min(2, units) for term in words_of(text))
    ]
    return max(sorted(usable), key=lambda text: sum(shares[term] / units - 0.3 for term in words_of(text)), default="")


def cause_in(remarks: Sequence[str], subject: str) -> str:
    """A sentence that explains, in words that the error or its fix has, and that the agent used more than once."""
    said = [sentence for remark in remarks for sentence in sentences(remark)[:1]]
    counts = Counter(term for sentence in set(said) for term in words_of(sentence))
    about = words_of(subject).keys()
    causes = [
        sentence
        for sentence in said
        if len(sentence) <= _CAUSE and sentence.endswith(".") and _EXPLAINS.search(sentence) and not is_order(sentence)
        if not PERSONAL.search(sentence) and first_word(sentence) not in POINTERS and about & words_of(sentence).keys()
        if all(counts[term] > 1 or term in about for term in words_of(sentence))
    ]
    return max(sorted(causes), key=lambda sentence: len(words_of(sentence)), default="")
