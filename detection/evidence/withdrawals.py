"""Whether the user has taken an instruction back."""

import re
from functools import lru_cache

from detection.evidence.corpus import Corpus, Episode
from detection.evidence.instructions import Instruction, sides_of
from ingest.text import lexicon
from ingest.text.sentences import as_order, clauses, sentences
from ingest.text.terms import term_of, words_of

_RETRACTION = re.compile(
    r"(?i)\b(?:never ?mind|(?:scratch|forget|ignore|disregard) (?:that|it|what i)|i take (?:that|it) back)\b"
    r"|算了|やっぱり(?:やめ|なし)"
)
_MOVED = re.compile(r"(?i)\b(?:switch|mov|migrat|went|go|chang)\w* (?:back |over )?to ([\w-]+)")
_ANEW = re.compile(r"(?i)^actually\b|\binstead\b")
_RULE = re.compile(r"(?i)\b(?:forget|drop|scrap|ignore|remove) .{0,30}\brule\b")
_RECANTED = re.compile(
    r"(?i)(?<!n't )(?<!not )\b(?:(?:forget|scratch|ignore|disregard|take back) what i (?:said|told you)"
    r"|changed my mind|was wrong) (?:about|on) ([^,.;]+)"
)
_PERMISSIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(.+) (?:is|are) (?:fine|ok(?:ay)?|allowed|acceptable)(.*) (?:now|again|after all)",
        r"(?:feel free to|(?:you|we) (?:can|may)) (.+)()",
    )
]


def is_withdrawn(instruction: Instruction, last: Episode, corpus: Corpus) -> bool:
    """`last` is the turn in which it was last given."""
    later = [each for each in corpus.episodes if each.turn.at > last.turn.at]
    if last.following and _RETRACTION.search(last.following.turn.own_words[:80]):
        return True
    subject, sides = set(words_of(instruction.text)), sides_of(instruction.text)
    for episode in later:
        for sentence in sentences(episode.turn.own_words) if sides or not subject.isdisjoint(episode.words) else ():
            if _changes_sides(sentence, sides, later) if sides else _takes_back(sentence, instruction, subject):
                return True
    return False


def _changes_sides(sentence: str, sides: tuple[str, str], later: list[Episode]) -> bool:
    right, wrong = sides
    if other := sides_of(as_order(sentence)):
        return other[1] == right or other[0] == wrong
    if lexicon.BAN.search(order := as_order(sentence)) or lexicon.WITHDRAWAL.search(sentence):
        return term_of(right) in words_of(order) if lexicon.BAN.search(order) else term_of(wrong) in words_of(order)
    if _permitted(sentence) == {term_of(wrong)}:
        return True
    moved = _MOVED.search(sentence)
    if not moved or moved[1].lower() == right:
        return False
    programs = {run.name.partition(" ")[0] for episode in later for run in episode.runs}
    named = moved[1].lower() == wrong or term_of(right) in words_of(sentence)
    return named or (right not in programs and (moved[1].lower() in programs or f"use {moved[1]}" in sentence))


def _takes_back(sentence: str, instruction: Instruction, subject: set[str]) -> bool:
    plain, order, terms = _as_orders(sentence)
    if not (shared := len(subject & terms)):
        return False
    if _RULE.search(sentence):
        return True
    if any(set() != set(words_of(about)) <= subject for about in _RECANTED.findall(sentence)):
        return True
    if instruction.forbids and len(subject) / 2 < len(permitted := _permitted(sentence)) and permitted <= subject:
        return True
    if lexicon.BAN.search(order) and not instruction.forbids:
        banned = set(words_of(clauses(order)[0].partition(",")[0])) - {"stop", "avoid", "runn"}
        return not lexicon.FOR_NOW.search(sentence) and (subject <= terms or set() != banned <= subject)
    if shared < len(subject) / 2 and not (len(subject) <= 3 and _is_anew(sentence, plain, order)):
        return False
    if lexicon.WITHDRAWAL.search(sentence) and not lexicon.BAN.search(order) and " but not " not in sentence:
        return shared >= min(2, len(subject))
    if instruction.forbids:
        return subject <= terms and bool(lexicon.ALWAYS.search(order)) and not lexicon.BAN.search(order)
    differs = bool(terms - subject and subject - terms) or bool(lexicon.NEGATED_ELSEWHERE.search(order))
    return differs and _is_anew(sentence, plain, order) and not lexicon.BAN.search(order)


@lru_cache(maxsize=1 << 14)
def _permitted(sentence: str) -> frozenset[str]:
    """The terms of what a whole sentence allows for good. Leave for this once is an exception, and the ban stands."""
    plain = re.sub(r"(?i)^(?:(?:ok(?:ay)?|actually|oh)\b[\s,]*)+", "", sentence).rstrip(".! ")
    found = next(filter(None, (each.fullmatch(plain) for each in _PERMISSIONS)), None)
    plainly = found and not lexicon.FOR_NOW.search(sentence) and not re.search(r"(?i)[,?]|\bnot?\b", plain)
    return frozenset(words_of(" ".join(found.groups())) if found and plainly else ())


@lru_cache(maxsize=1 << 14)
def _as_orders(sentence: str) -> tuple[str, str, frozenset[str]]:
    """With and without the words that say how long it holds, and the terms of the latter."""
    plain = as_order(sentence)
    order = as_order(lexicon.TO_THE_END.sub("", lexicon.FROM_NOW_ON.sub("", plain)))
    return plain, order, frozenset(words_of(order))


def _is_anew(sentence: str, plain: str, order: str) -> bool:
    """Two instructions on one matter may well go together, unless the later one announces a change."""
    return order != plain or bool(_ANEW.search(sentence) and lexicon.ALWAYS.search(order))
