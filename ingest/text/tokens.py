"""The one tokeniser. Search has FTS5's own, and stored dismissals are checksums of the stems in `identity.py`."""

import re
from collections.abc import Iterator

# Thai, Lao, Japanese, Chinese and Korean.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W{UNSPACED}]"
_WORD = rf"{_LETTER}+(?:['’]{_LETTER}+)?"
_MARK = r"\?|[.,;:!—–-](?!\w)|\n"
_WORDS = re.compile(rf"[{UNSPACED}]+|{_WORD}")
_WITH_MARKS = re.compile(rf"{_WORDS.pattern}|{_MARK}")
_WITH_CODE = re.compile(rf"[{UNSPACED}]+|(?<!\w)--?{_LETTER}[\w-]*|{_WORD}(?:[./:@+-]{_WORD})*")
_UNITS = re.compile(rf"[{UNSPACED}]|{_WORD}")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def split_words(text: str, *, marks: bool = False, code: bool = False) -> list[str]:
    """A run of a script without spaces is one token.

    With `marks`, so is the punctuation that ends a clause. With `code`, a flag, a path or `co-author` stays whole.
    """
    return (_WITH_CODE if code else _WITH_MARKS if marks else _WORDS).findall(text.replace("’", "'"))


def units(text: str) -> Iterator[re.Match[str]]:
    """The words with their places, and each character of a script without spaces by itself."""
    return _UNITS.finditer(text)


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))
