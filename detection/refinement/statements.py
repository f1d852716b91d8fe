"""What a sentence is about, and what it wants and rejects, so that differently worded ones can be compared."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from detection.refinement.swaps import Swap, contested, said_swap
from ingest.text import lexicon
from ingest.text.notions import notions_in
from ingest.text.terms import stem
from ingest.text.terms import words_of as telling_words
from ingest.text.thesaurus import SYNONYMS
from ingest.text.tokens import is_unspaced, split_words

LENGTH = "_length"

_CLAUSES = re.compile(r"[.!?;:,]+(?:\s+|$)|[\n。！？、，()]|\s[-–—]+\s|\sbut\s|\sand\s(?=(?:don't|never|not|always)\b)")
_CODE_LIKE = re.compile(r"^-|\w[./:_@]\w")
_JOINTS = re.compile(r"[^\w\s']|_|(?<=[a-z]{3})(?=[A-Z][a-z]{3})")
_TENSE = re.compile(r"(?<=\w{3})(?:ed|e)$")
_PLAINER = [
    (re.compile(pattern), plainer)
    for pattern, plainer in (
        (r"\b(co|re|pre|un|non|sub)-(?=\w)", r"\1"),
        (r"\blower[ -]case", "lowercase"),
        (r"\b(?:capitali[sz]\w+|upper[ -]?case|capital letters?)", "avoid lowercase"),
        (r"\b(?:pull|merge) requests?\b", "pr"),
        (r"\bleave (?:the )?(\w+ing) to\b", r"avoid \1,"),
        (r"\b(?:take|leave|cut|keep) ((?:the |\w+'s )[^,.;]{1,40}?) (?:out|off)\b", r"avoid \1,"),
        (
            r"\btoo (?:short|terse|brief)\b|(?<!no )\blonger\b(?! than)|\bmore (?:detail\w*|verbose|thorough)",
            f", add {LENGTH},",
        ),
        (
            r"\btoo (?:long|verbose|wordy|much (?:text|detail))\b|\bless (?:verbose|wordy|text|detail)\b|\bwall of text"
            r"|\b(?:short(?:er|en)?|concise(?:ly)?|brief(?:er|ly)?|terser?|succinct)\b",
            f", avoid {LENGTH},",
        ),
        (
            r"\b(?:instead of|rather than|(?:leave|take) (?:out|off)|get rid of|shouldn't|should not|mustn't|must not"
            r"|(?:lose|ditch|cut|again with|enough with) the)\b",
            " avoid ",
        ),
        (r"\b(?:why (?:are|do|did) you|you keep|you(?:'re| are)? still)\b", "avoid"),
        (r"\b(?:is|are|was|does|will|can|it's|they're) not\b", "isn't"),
        (r"\b(?:did not|you left out|why (?:aren't|don't) you)\b", "didn't"),
        (r"\bwe use\b|\b(?:can|could) you\b|\bplease\b|\bmake sure\b", "always"),
    )
]


@dataclass
class Statement:
    terms: set[str] = field(default_factory=set)
    wanted: set[str] = field(default_factory=set)
    rejected: set[str] = field(default_factory=set)
    places: set[str] = field(default_factory=set)  # `main` in "do not push to main".
    marked: set[str] = field(default_factory=set)  # So specific that sharing one is enough: flags, paths, code.
    swap: Swap | None = None


def words_of(text: str) -> list[str]:
    return split_words(text.lower(), code=True)


def terms_of(text: str) -> set[str]:
    return read(text).terms


@lru_cache(maxsize=8192)
def parts_of(text: str) -> set[str]:
    """Its terms, with those inside flags, paths and names, and the verbs of removal, which `terms_of` reads as a no."""
    removal = {"delete"} if re.search(r"(?i)\b(?:(?:delet|remov)(?:e|ing)|kill(?:ing)?)\b", text) else set()
    return terms_of(text) | terms_of(_JOINTS.sub(" ", text)) | removal


@lru_cache(maxsize=8192)
def gist_of(text: str) -> frozenset[str]:
    """Its parts and its notions."""
    return notions_in(text) | parts_of(text)


@lru_cache(maxsize=8192)
def read(text: str) -> Statement:
    statement = Statement(swap=said_swap(text))
    plain = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    for pattern, plainer in _PLAINER:
        plain = pattern.sub(plainer, plain)
    for clause in _CLAUSES.split(plain):
        _read_clause(words_of(clause), statement)
    for code in (*re.findall(r"`([^`\s]+)`", text), *contested(statement.swap)):
        statement.marked.update(term for word in words_of(code)[-1:] for term in _terms(word))
    return statement


def _read_clause(words: list[str], statement: Statement) -> None:
    """Each term takes the sign that the words before it have left: wanted, rejected or merely mentioned."""
    sign, placed = int(bool(words) and words[0] in lexicon.ORDERS), False
    signed: list[tuple[str, int]] = []
    for word in words:
        # "Never push without testing" and "you pushed without testing" both want the tests.
        if (sign < 0 or words[0] == "you") and word in ("before", "until", "unless", "without"):
            signed, sign, placed = [], 1, False
        elif word in lexicon.REJECTING:
            sign, placed = -sign or -1, False
        elif word in lexicon.WANTING:
            sign = sign or 1
        elif word in lexicon.DESCRIBING or word in lexicon.CONDITIONS:
            sign = 0
        placed = placed or (word in lexicon.PLACING and bool(signed))
        terms = _terms(word)
        statement.terms.update(terms)
        if _CODE_LIKE.search(word) or word == LENGTH:
            statement.marked.update(terms)
        if placed and not (sign < 0 and word.startswith("-")):
            statement.places.update(terms)
        else:
            signed += [(term, sign) for term in terms]
    statement.wanted.update(term for term, sign in signed if sign > 0)
    statement.rejected.update(term for term, sign in signed if sign < 0)


def _terms(word: str) -> list[str]:
    if is_unspaced(word):
        return list(telling_words(word))
    if _CODE_LIKE.search(word) or word == LENGTH:
        return [word]
    parts = (SYNONYMS.get(part, part) for part in SYNONYMS.get(word, word).removesuffix("'s").split("-"))
    # Here "you pushed" and "never push" are about one thing.
    return [
        re.sub(
            r"(\D)\1$", r"\1", stem(_TENSE.sub("", re.sub("(?<=ing)s$", "", re.sub(r"(?<=\w\w)ie[ds]$", "y", part))))
        )
        for part in parts
        if len(part) > 1 and part not in lexicon.FILLER and word not in lexicon.FILLER
    ]


def supports(other: Statement, leader: Statement, topic: set[str]) -> bool:
    """Whether `other` is about what `leader` is about. Everything said to a skill shares its `topic`."""
    own = other.terms - topic or other.terms
    shared = own & leader.terms
    if shared & (leader.marked | other.marked):
        return True
    covers = len(shared) >= 2 and len(shared) * 2 >= len(leader.terms - topic)
    same_stance = bool(shared & (leader.rejected & other.rejected))
    return bool(shared) and (covers or same_stance or len(shared) * 2 >= len(own))


def contradicts(one: Statement, other: Statement) -> bool:
    if one.swap and other.swap:
        (wrong, right), (other_wrong, other_right) = (tuple(map(str.lower, each.swap or ())) for each in (one, other))
        if wrong == other_right or right == other_wrong:
            return True
        if wrong == other_wrong:
            return not (set(right.split()) & set(other_right.split())) - set(wrong.split())
    return rejects(one, other) or rejects(other, one)


def rejects(one: Statement, other: Statement) -> bool:
    """ "Do not push to main" rejects "always push", but not "push to a branch"."""
    rejected = one.rejected - one.wanted
    opposed = rejected & (other.wanted - other.rejected)
    same_place = not one.places or not other.places or bool(one.places & other.places)
    return bool(opposed) and len(opposed) * 2 >= len(rejected) and same_place
