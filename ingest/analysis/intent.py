"""What the user was after, by the keywords in what they typed."""

import re

from ingest.vocabulary import Intent

_KEYWORDS = {
    Intent.DEBUG: ("bug", "error", "fix", "issue", "problem", "not working", "broken"),
    Intent.IMPLEMENT: ("create", "add", "implement", "build", "make", "new feature"),
    Intent.REFACTOR: ("refactor", "clean up", "reorganize", "improve", "optimize"),
    Intent.TEST: ("test", "tdd", "unit test", "coverage"),
    Intent.EXPLORE: ("understand", "explain", "how does", "what is", "show me"),
    Intent.DOCUMENT: ("document", "comment", "readme", "docs"),
}
_INTENT_OF = {keyword: intent for intent, keywords in _KEYWORDS.items() for keyword in keywords}
# ASCII, so that a word also starts right after Japanese or Chinese text.
_KEYWORD = re.compile(rf"\W({'|'.join(_INTENT_OF)})", re.ASCII)


def intent_hits(text: str) -> list[Intent]:
    return [_INTENT_OF[keyword] for keyword in _KEYWORD.findall(f" {text.lower()}")]


def leading_intent(hits: list[Intent]) -> str:
    """The one with most hits; of equals, the one that was hit first."""
    return max(dict.fromkeys(hits), key=hits.count, default="")


def intent_of(text: str) -> str:
    return leading_intent(intent_hits(text))
