"""The one tokeniser. Search has FTS5's own, and stored dismissals are checksums of the stems in `identity.py`."""

import re
from collections.abc import Iterator
from functools import cache

# Thai, Lao, Japanese, Chinese and Korean.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{UNSPACED}]"
_WORD = rf"{_LETTER}+(?:['’]{_LETTER}+)?"
_MARK = r"\?|[.,;:!—–-](?!\w)|\n"
_WORDS = rf"[{UNSPACED}]+|{_WORD}"
_WITH_MARKS = rf"{_WORDS}|{_MARK}"
_WITH_CODE = rf"[{UNSPACED}]+|(?<!\w)--?{_LETTER}[\w-]*|{_WORD}(?:[./:@+-]{_WORD})*"
_UNITS = rf"[{UNSPACED}]|{_WORD}"
_UNSPACED = f"[{UNSPACED}]"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """With these ranges, compiling them all would add 20 ms to every command."""
    return re.compile(pattern)


def split_words(text: str, *, marks: bool = False, code: bool = False) -> list[str]:
    """A run of a script without spaces is one token.

    With `marks`, so is the punctuation that ends a clause. With `code`, a flag, a path or `co-author` stays whole.
    """
    return _compiled(_WITH_CODE if code else _WITH_MARKS if marks else _WORDS).findall(text.replace("’", "'"))


def units(text: str) -> Iterator[re.Match[str]]:
    """The words with their places, and each character of a script without spaces by itself."""
    return _compiled(_UNITS).finditer(text)


def is_unspaced(text: str) -> bool:
    return not text.isascii() and bool(_compiled(_UNSPACED).search(text))
