"""Text as terms that survive inflection and typing slips, in scripts with and without spaces."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from ingest.secrets.values import MASK
from ingest.text.lexicon import BY_PRODUCTS, FUNCTION_WORDS, GENERAL_VERBS, IN_ENGLISH, VERBS
from ingest.text.tokens import is_unspaced, split_words

_STEM = 6
_SCRIPTS = re.compile(
    r"(?P<whole>[\u30a1-\u30fc]{2,})|(?P<pairs>[\u3400-\u9fff]+|[\u0e00-\u0eff]+)|(?P<hangul>[\uac00-\ud7af]+)"
)
_TASK_NAME = re.compile(r"[^\W\d]\w*(?::[a-z]\w*)+")
_IDENTIFIER = re.compile(r"_|[a-z][A-Z].*[a-z]|\d.*\d")
_NUMBERED = re.compile(r"(?<=[A-Z]{2})\d$")
_PULL_REQUEST = re.compile(r"(?i)\b(?:pull|merge)[ -]requests?\b")
_PAGES = {"pull": "PR", "merge_requests": "PR", "runs": "CI", "pipelines": "CI", "jobs": "CI", "browse": "issue"}
_EXTENSION = re.compile(r"(?<=\w)\.[a-z]{1,4}\b", re.ASCII)
URL = re.compile(r"https?://[^\s)>\]\"'，。、]+", re.ASCII)
PAGE_KIND = re.compile(r"/([a-z_-]+)/(?:[A-Z]+-)?\d+")
PATH = re.compile(r"(?<![\w/])(?:@[\w./\\-]+|(?:[A-Za-z]:|~|\.{1,2}|[\w.-]+)?(?:[/\\][\w.@*-]+){2,}/?)", re.ASCII)

Words = dict[str, str]  # Each term, in order, with the word that it came from.


@lru_cache(maxsize=1 << 15)
def words_of(text: str) -> Words:
    """The words that carry meaning. A path counts as its last part, and a link as the kind of page."""
    if "/" in text or "\\" in text or "@" in text:
        text = PATH.sub(_file_stem, URL.sub(_page_kind, text))
    text = _PULL_REQUEST.sub("PR", _EXTENSION.sub("", text.replace(MASK, " ")))
    found: Words = {}
    for word in _split(text):
        word = IN_ENGLISH.get(word, word)
        if term := term_of(word):
            found.setdefault(term, word)
    return found


def _split(text: str) -> Iterator[str]:
    for token in split_words(text, code=True):
        if is_unspaced(token):
            yield from _split_unspaced(token)
        elif token.isalpha() or _TASK_NAME.fullmatch(token):
            yield token
        else:
            yield from (word.lstrip("0123456789_") for word in split_words(token))


def _split_unspaced(run: str) -> Iterator[str]:
    """Katakana words stay whole and hiragana, which is mostly grammar, goes. Han and Thai become character pairs."""
    for match in _SCRIPTS.finditer(run):
        word = match[0]
        if match.lastgroup == "pairs":
            yield from _pairs(word)
        elif match.lastgroup == "hangul":
            yield next((word[:length] for length in (4, 3) if word[:length] in IN_ENGLISH), word[:2])
        else:
            yield word


def _pairs(run: str) -> Iterator[str]:
    """Overlapping pairs of characters, apart from those that straddle a known word."""
    index = 0
    while index < len(run) - 1:
        pair = run[index : index + 2]
        known = pair in IN_ENGLISH or pair in FUNCTION_WORDS
        if known or run[index + 1 : index + 3] not in IN_ENGLISH:
            yield pair
        index += 2 if known else 1


@lru_cache(maxsize=1 << 16)
def term_of(word: str) -> str:
    """Empty for a word that says nothing, or that is one task's identifier."""
    term = _NUMBERED.sub("", word).lower().removesuffix("'s")
    if len(term) < 2 or word.lower() in FUNCTION_WORDS or term in FUNCTION_WORDS or _IDENTIFIER.search(word):
        return ""
    return term if ":" in term else stem(term)


def stem(term: str) -> str:
    """Six letters are stem enough for any inflected language. "Merged" stays apart from "merge": it orders nothing."""
    if len(term) > 5:
        term = term.removesuffix("ing")
    if term.startswith("fail"):
        return "fail"
    if len(term) > 2 and not term.endswith("ss"):
        term = term.removesuffix("es" if term.endswith(("xes", "hes")) else "s")
    return (term.removesuffix("e") if len(term) > 4 else term)[:_STEM]


BY_PRODUCT_TERMS = frozenset(map(term_of, BY_PRODUCTS))
VERB_TERMS = frozenset(map(term_of, VERBS))
JOB_TERMS = VERB_TERMS - frozenset(map(term_of, GENERAL_VERBS))


def _file_stem(path: re.Match[str]) -> str:
    return " " + re.split(r"[/\\@]", path[0].rstrip("/."))[-1].partition(".")[0] + " "


def _page_kind(url: re.Match[str]) -> str:
    """`…/issues/12` is an issue, whichever one."""
    kind = PAGE_KIND.search(url[0])
    return f" {_PAGES.get(kind[1], kind[1])} " if kind else " "


def slips(counts: Mapping[str, int]) -> dict[str, str]:
    """The terms seen once that are a frequent term with one letter missing, and that term."""
    shortened = {
        term[:index] + term[index + 1 :]: term
        for term, count in sorted(counts.items())
        if count >= 5 and len(term) >= 5
        for index in range(len(term))
    }
    return {term: shortened[term] for term, count in counts.items() if count == 1 and term in shortened}
