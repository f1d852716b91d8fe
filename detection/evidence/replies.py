"""Whether the agent was waiting for the user, and whether their answer told it anything."""

import re

from ingest.text.cues import phrase_cues
from ingest.text.tokens import is_unspaced, split_words, units

_BRIEF = 12  # Words.
_UNSPACED_ASSENT = 10  # Characters: はい、お願いします
_YES_WORDS = """
    yes yeah yep yup y ok okay sure please go ahead on for it do that so start begin proceed continue carry sounds
    looks good great fine perfect lgtm thanks thank you let's lets and now all right
    ja bitte weiter los oui vas sí si adelante sim pode да давай"""
_ASSENT = frozenset(_YES_WORDS.split())
_QUESTION = re.compile(r"(?i)[?？](?!\w)|\blet me know\b|\bplease (?:confirm|choose|review)\b|(?:ます|です|しょう)か")
_CLOSING = 300  # Characters. A question is often followed by its options.


def asks(reply: str) -> bool:
    return bool(_QUESTION.search(reply[-_CLOSING:]))


def is_go_ahead(message: str) -> bool:
    """A yes and nothing else: "yes, but use the blue one" decides something."""
    if is_unspaced(message):
        return "opens-yes" in phrase_cues(message) and len(list(units(message))) <= _UNSPACED_ASSENT
    words = split_words(message.lower())
    return bool(words) and _ASSENT.issuperset(words)


def is_brief(message: str) -> bool:
    return len(list(units(message))) <= _BRIEF
