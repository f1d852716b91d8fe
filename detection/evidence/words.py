"""Text as terms that survive inflection and typing slips, in scripts with and without spaces."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from detection.evidence.vocabulary import BY_PRODUCTS, FUNCTION_WORDS

_STEM = 6
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(
    r"(?P<whole>[\u30a1-\u30fc]{2,})|(?P<pairs>[\u3400-\u9fff]+|[\u0e00-\u0eff]+)|(?P<hangul>[\uac00-\ud7af]+)"
    rf"|[^\W\d_{_UNSPACED}](?:[^\W{_UNSPACED}]|[:'](?=[a-z]))*"
)
_IDENTIFIER = re.compile(r"_|[a-z][A-Z].*[a-z]|\d.*\d")
_NUMBERED = re.compile(r"(?<=[A-Z]{2})\d$")
URL = re.compile(r"https?://[^\s)>\]\"'，。、]+", re.ASCII)
PATH = re.compile(r"(?<![\w/])(?:@[\w./\\-]+|(?:[A-Za-z]:|~|\.{1,2}|[\w.-]+)?(?:[/\\][\w.@*-]+){2,}/?)", re.ASCII)

Words = dict[str, str]  # Each term, in order, with the word that it came from.


def words_of(text: str) -> Words:
    """The words that carry meaning. A path counts as its last part, and a link as the kind of page."""
    if "/" in text or "\\" in text or "@" in text:
        text = PATH.sub(_file_stem, URL.sub(_page_kind, text))
    found: Words = {}
    for word in _split(text.replace("’", "'")):
        if term := term_of(word):
            found.setdefault(term, word)
    return found


def _split(text: str) -> Iterator[str]:
    for match in _WORD.finditer(text):
        word = match[0]
        if match.lastgroup == "pairs":
            yield from (word[index : index + 2] for index in range(len(word) - 1))
        else:
            yield word[:2] if match.lastgroup == "hangul" else word


@lru_cache(maxsize=1 << 16)
def term_of(word: str) -> str:
    """Empty for a word that says nothing, or that is one task's identifier."""
    term = _NUMBERED.sub("", word).lower().removesuffix("'s")
    if len(term) < 2 or word.lower() in FUNCTION_WORDS or term in FUNCTION_WORDS or _IDENTIFIER.search(word):
        return ""
    if ":" in term:
        return term
    if len(term) > 5:
        term = term.removesuffix("ing")
    if len(term) > 2 and not term.endswith("ss"):
        term = term.removesuffix("es" if term.endswith(("xes", "hes")) else "s")
    return (term.removesuffix("e") if len(term) > 4 else term)[:_STEM]


BY_PRODUCT_TERMS = frozenset(term for word in BY_PRODUCTS for term in words_of(word))


def _file_stem(path: re.Match[str]) -> str:
    return " " + re.split(r"[/\\@]", path[0].rstrip("/."))[-1].partition(".")[0] + " "


def _page_kind(url: re.Match[str]) -> str:
    """`…/issues/12` is an issue, whichever one."""
    kind = re.search(r"/([a-z_-]+)/(?:[A-Z]+-)?\d+", url[0])
    return f" {kind[1]} " if kind else " "


def slips(documents: Iterable[Iterable[str]]) -> dict[str, str]:
    """The terms seen once that are a frequent term with one letter missing, and that term."""
    counts = Counter(term for document in documents for term in document)
    shortened = {
        term[:index] + term[index + 1 :]: term
        for term, count in sorted(counts.items())
        if count >= 5 and len(term) >= 5
        for index in range(len(term))
    }
    return {term: shortened[term] for term, count in counts.items() if count == 1 and term in shortened}
