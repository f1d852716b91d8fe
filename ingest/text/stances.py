"""What a text orders and what it forbids, clause by clause, so that two texts can be seen to disagree."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ingest.text import lexicon
from ingest.text.sentences import as_order, clauses, first_word, is_order, sentences
from ingest.text.terms import stem

_MARKUP = re.compile(r"[`*]+")
_WHO = r"(?i)^(?:(?:we|you)(?: should| must)? )?"
_ALWAYS = re.compile(rf"{_WHO}(?:always |make sure to |(?:don'?t|never) forget to )?")
_BAN = re.compile(rf"{_WHO}(?:don'?t|do not|never|not|shouldn'?t|(?:stop|avoid)(?= \w+ing))(?: ever)? ")
_INSTEAD = re.compile(r"(?i),? (?:(?:and |but )?(?:not|never)|instead of|rather than) ")
_ASIDE = re.compile(r"[:;(]\s| \(| [-–—]+ |, (?=(?:we|it|I|they|that|there)\b)")
_ARTICLES = ("a", "an", "the", "your", "my", "our", "any")
_MEANS = re.compile(r"(?:through|via|using|inside|in|from|with(?! each| every))\b|-")
_LIMIT = re.compile(r"(?i)\b(?:only|before|after|until|unless|except|without|if|when|once)\b")


class Stance(NamedTuple):
    forbids: bool
    verb: str
    words: tuple[str, ...]  # What the verb is done to. A flag or a path is one word.
    limited: bool  # It holds at some times only, so that an order and a ban can both be true.

    def covers(self, other: "Stance") -> bool:
        """The other is about the same, and does not go on to name another means: "run it through make"."""
        rest = " ".join(other.words[len(self.words) :])
        return self.verb == other.verb and self.words == other.words[: len(self.words)] and not _MEANS.match(rest)

    def opposes(self, other: "Stance") -> bool:
        """The one orders all that the other forbids. A ban on part of an order merely narrows it."""
        ban, order = (self, other) if self.forbids else (other, self)
        return ban.forbids and not (order.forbids or ban.limited or order.limited) and ban.covers(order)


@lru_cache(maxsize=4096)
def stances_in(text: str) -> tuple[Stance, ...]:
    """English only. What is neither a plain order nor a plain ban gives none."""
    return tuple(each for sentence in sentences(_MARKUP.sub("", text)) for each in _stances(sentence))


def contradicts(text: str, said: Iterable[Stance]) -> bool:
    """Whether it opposes something that was said, with no excuse in the rest of either."""
    ours, theirs = stances_in(text), list(said)
    return any(
        one.opposes(other) and not _shared(one, theirs) and not _shared(other, ours) for one in ours for other in theirs
    )


def limits_in(text: str) -> set[str]:
    """The small words that say when an instruction holds. Other comparisons overlook them."""
    return {word.lower() for word in _LIMIT.findall(text)}


def _shared(stance: Stance, others: Iterable[Stance]) -> bool:
    return any(each.forbids == stance.forbids and (each.covers(stance) or stance.covers(each)) for each in others)


def _stances(sentence: str) -> Iterator[Stance]:
    order = as_order(lexicon.FROM_NOW_ON.sub("", as_order(sentence.replace("’", "'"))))
    limited = bool(_LIMIT.search(order) or lexicon.FOR_NOW.search(order))
    for clause in (as_order(clause) for part in _ASIDE.split(order) for clause in clauses(part)):
        bare = _ALWAYS.sub("", clause) if not _BAN.match(clause) or "forget to" in clause else clause
        forbids, (wanted, *unwanted) = bool(_BAN.match(bare)), _INSTEAD.split(_BAN.sub("", bare))
        if not (forbids or is_order(wanted) or "always" in clause.lower().removesuffix(bare.lower())):
            continue
        verb = _verb(first_word(wanted))
        for part, banned in ((wanted.partition(" ")[2], forbids), *((each, True) for each in unwanted)):
            if words := tuple(
                word.removesuffix("s") for word in part.lower().rstrip(".!").split() if word not in _ARTICLES
            ):
                yield Stance(banned, verb, words, limited)


def _verb(word: str) -> str:
    """ "Using" and "use", or "running" and "run", are one."""
    return stem(re.sub(r"(.)\1$|e$", r"\1", word.lower().removesuffix("ing")))
