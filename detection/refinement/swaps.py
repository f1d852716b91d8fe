"""One thing in place of another: as the user said it, or as the commands show it."""

import re
from difflib import SequenceMatcher

from ingest.text import lexicon

Swap = tuple[str, str]  # What is wrong, and what is right.

_ONE = r"(?:`[^`]+`|-{0,2}[\w./]*\w+(?:[.:/@+=-]\w+)*)"
_SEVERAL = rf"{_ONE}(?: {_ONE}){{0,3}}?"
_INSTEAD = r"(?:,? (?:instead of|rather than|statt|en vez de|вместо|а не)|(?:,|,? and) (?:not|never|nicht|pas))"
_ENDS = r"(?=[,;!?]|\.(?:\s|$)|$| (?:here|please|again|anymore|now|for|in|when|to|because)\b)"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        r"(?<!\S)s/(?P<wrong>[\w.-]+)/(?P<right>[\w.-]+)/",
        rf"\b(?:replace|swap|switch from) (?P<wrong>{_SEVERAL}) (?:with|for|to) (?P<right>{_SEVERAL}){_ENDS}",
        rf"\b(?:(?:don'?t|do not|never) (?:use|run)|stop using|instead of) (?P<wrong>{_SEVERAL})"
        r"(?: here| anymore| (?:on|for|with|in) [\w ./-]{1,30}?)?"
        rf"(?:[,;.:]? (?:\w+ )?use|[,;.:] (?:\w+ )?run) (?P<right>{_SEVERAL})(?: instead)?{_ENDS}",
        rf"\b(?:use|run) (?:the )?(?P<right>{_SEVERAL})(?: here)?(?:{_INSTEAD}| not)"
        rf" (?:the )?(?P<wrong>{_SEVERAL}){_ENDS}",
        r"(?:^|[,.:!] |\b(?:is|it's|its|be|to|on|from|with|off|against|into|onto|needs?|wants?|target) )"
        rf"(?P<right>{_ONE})(?: characters| chars)?!*(?:{_INSTEAD}| not)"
        rf" (?:on |to |with |from )?(?P<wrong>{_ONE}){_ENDS}",
    )
]
_OUTCRY = re.compile(r"(?i)no+|nope|ugh+|argh+|oh+|whoa|definitely|certainly|absolutely")
# "You opened it against main instead of develop" names what was done first.
_REPORTED = re.compile(
    r"(?i)\b(?:you(?:'re| are)? (?:\w+ed|\w+ing|ran|put|wrote|keep|still)|why)\b[^,.;!?]*"
    r" (?:instead of|rather than) \w*\W*$"
)


def said_swap(text: str) -> Swap | None:
    for pattern in _PATTERNS:
        for found in pattern.finditer(text[:400].replace("’", "'")):
            wrong, right = (found[side].replace("`", "").split() for side in ("wrong", "right"))
            if _REPORTED.search(text[: found.start("wrong")]):
                wrong, right = right, wrong
            while wrong[1:] and right[1:] and wrong[-1] == right[-1]:
                del wrong[-1], right[-1]
            if (
                wrong != right
                and not _OUTCRY.fullmatch(right[0])
                and all({word.lower() for word in side} - lexicon.FILLER for side in (wrong, right))
            ):
                return " ".join(wrong), " ".join(right)
    return None


def seen_swap(before: str, after: str) -> Swap | None:
    """The one small difference between what was objected to and what took its place."""
    old, new = before.split(), after.split()
    changes = [each for each in SequenceMatcher(None, old, new).get_opcodes() if each[0] != "equal"]
    if len(changes) != 1 or changes[0][0] != "replace":
        return None
    _, a, b, c, d = changes[0]
    if a and old[a].isalpha():  # The `check` of `make check` is not that of `cargo check`.
        a, c = a - 1, c - 1
    wrong, right = " ".join(old[a:b]), " ".join(new[c:d])
    return (wrong, right) if max(b - a, d - c) <= 4 and re.fullmatch(r"[\w .:/@=-]+", wrong + right) else None


def contested(swap: Swap | None) -> list[str]:
    """The words that only one side has."""
    wrong, right = (set(side.split()) for side in swap or ("", ""))
    return sorted(wrong ^ right)
