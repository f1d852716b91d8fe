"""A message's sentences, their clauses, and the order that one gives."""

import re
from functools import lru_cache

from ingest.text.lexicon import COURTESY, FUNCTION_WORDS, ORDERS
from ingest.text.tokens import split_words

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)\s+|(?<=[。！？])|\n")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_JOINT = re.compile(r"(?i)(,? (?:and then|and also|and|then|also|but) |[,;] | [-–—]+ |[，；、])")
# An idiom such as "in other words" or "for the record" opens like a place, so a place has to look like one.
_PLACE = (
    r"(?:in|inside|under|within|for) (?!th(?:is|at|ese|ose) )(?:[\w.-]+ ){0,3}(?:(?:folder|dir|directory|package|module"
    r"|layer|service|app|crate|workspace|file|test|migration|component|script|doc|code|(?:front|back)end)s?|\S*[/`]\S*)"
)
_MOMENT = r"(?:in|for|on) (?:th(?:is|at) (?!repo|project|codebase)\w+|the meantime|now)"
_SETTING = re.compile(rf"(?i)({_PLACE}|{_MOMENT}|(?:when|whenever|while|before|after|if) [^,]{{2,60}}), (.+)")
_OPENS_A_CLAUSE = ORDERS | {"don't", "dont", "do", "never", "always", "please", "make"}


@lru_cache(maxsize=1 << 14)
def sentences(text: str) -> tuple[str, ...]:
    parts = (_BULLET.sub("", part).strip().removesuffix(" .") for part in _SENTENCE_END.split(text))
    return tuple(part for part in parts if len(part) > 2)


@lru_cache(maxsize=1 << 14)
def clauses(sentence: str) -> tuple[str, ...]:
    """Split where another order begins: "commit and update the docs" is two, and "title and description" is one."""
    first, *rest = _JOINT.split(sentence)
    found = [first]
    for joint, part in zip(rest[::2], rest[1::2], strict=True):
        bracketed = found[-1].count("(") > found[-1].count(")")
        if not bracketed and (not joint.isascii() or first_word(as_order(part)) in _OPENS_A_CLAUSE):
            found.append(part)
        else:
            found[-1] += joint + part
    return tuple(part.strip() for part in found if part.strip())


@lru_cache(maxsize=1 << 14)
def as_order(sentence: str) -> str:
    """`ok, can you run the tests?` orders `run the tests`."""
    order = COURTESY.sub("", sentence.strip()).rstrip(" .!?,。！？")
    return re.sub(r"(?i),? (?:please|for me|thanks|again|(?<!for )(?<!right )now|too|as well)$", "", order) or sentence


def without_setting(order: str) -> tuple[str, str]:
    """The place or occasion that it opens with, such as "in the frontend folder", and the rest."""
    found = _SETTING.fullmatch(order)
    return (uncapitalised(found[1]), as_order(found[2])) if found else ("", order)


def first_word(text: str) -> str:
    return next(iter(split_words(text[:60], code=True)), "").lower()


def is_order(text: str) -> bool:
    """It opens with a known verb, or with an unknown word where only a verb can stand: "refresh the data"."""
    first, second, *_ = (*(word.lower() for word in split_words(text[:80], code=True)), "", "")
    if first in ORDERS:
        return second not in ("is", "are", "was", "has", "failed", "fails", "of")
    unknown = first.isascii() and first.isalpha() and first not in FUNCTION_WORDS
    return unknown and not first.endswith(("ed", "ing", "s", "ly")) and second in ("the", "a", "an", "my", "our", "all")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(sentence: str) -> str:
    """For use inside another. "CI" and "GitHub" keep their capitals."""
    return sentence[0].lower() + sentence[1:] if re.match(r"(?:A|[A-Z][a-z]+)\b", sentence) else sentence
