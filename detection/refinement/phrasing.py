"""The stretches of some corrections that could stand in a skill, and the cues that say which is best."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from detection.refinement.instructions import (
    as_sentence,
    best_instruction,
    describes,
    has_afterthought,
    is_english,
    is_general_rule,
    is_instruction,
    is_lasting,
    plain,
)
from detection.refinement.readings import Reading
from detection.refinement.statements import gist_of, parts_of, read
from detection.refinement.weights import Cues, chance, score
from ingest.text.lexicon import FILLER, FOR_NOW, ORDERS, POINTERS
from ingest.text.sentences import uncapitalised

_QUOTED = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'(?!\w)|\([^)]*\)""")
_BREAK = re.compile(
    r"(?P<full>[.!?]+\s+|[。！？]|\n+|\s[-–—]{1,2}\s)|[,;] "
    r"| (?=because |since |so (?:I|we|they|it) |or (?:I|we|they|it|nobody|no one) )"
)
_GO_AHEAD = re.compile(r"(?i)(?:fix|implement|address|proceed|continue|try)\b")  # A decision, and the user's each time.
# It makes no sense without what was said before it.
_LEANS = re.compile(
    r"(?i)(?:^|\. )(?:needs |that's |these |those |'|use '?\d|not |the \w+\.$|(?:was|were|is|are|did|does) "
    r"|(?:always )?\w+ them |put it in (?!`))|\. \w+\.$|\blol\b|\bI'(?:ve|m|ll)\b|\b(?:before|after|fine)\.$"
)
_LONGEST = 3  # Stretches.
_SHORT = 100  # Characters.
_STANDS, _SURELY_STANDS, _WHOLE = 0.5, 0.7, 0.7
_VOUCHED = 2.0


class Phrasing(NamedTuple):
    text: str = ""  # Empty if none of them could stand in a skill.
    quality: float = 0  # The chance that it says the whole lesson.


def best_phrasing(readings: Sequence[Reading]) -> Phrasing:
    """Those that the user has joined are vouched for, and need share nothing."""
    if not any(is_english(each.text) for each in readings):
        said = best_instruction([each.text for each in readings])
        return Phrasing(as_sentence(said), _STANDS) if said else Phrasing()
    vouched = _VOUCHED * all(each.occasion.lesson for each in readings)
    wanted = {term for each in readings for term in each.said.wanted - each.said.rejected}
    found = {
        text: (chance(score("stands", cues) + vouched), chance(score("whole", cues)))
        for text, cues in phrasings(readings).items()
        if not (FOR_NOW.search(text) or _GO_AHEAD.match(text) or _LEANS.search(text) or has_afterthought(text))
        and not (text.startswith("No ") and read(text).rejected & wanted)  # "No alias" complains that there is none.
    }
    standing = sorted((each for each in found if found[each][0] >= _STANDS), key=lambda each: -found[each][1])
    if not standing:
        return Phrasing()
    best = standing[0]
    others = (each for each in standing[1:] if found[each][0] >= _SURELY_STANDS and _completes(best, each))
    other = next(others, "") if found[best][1] < _WHOLE else ""
    return Phrasing(f"{best} {other}".strip(), found[best][1])


def _completes(one: str, other: str) -> bool:
    """A ban is of more use with what to do instead: "No sleeps. Wait for the element."."""
    bans = [bool(read(each).rejected) for each in (one, other)]
    return (
        ". " not in one + other
        and is_general_rule(other)
        and bans[0] != bans[1]
        and len(gist_of(one) & gist_of(other)) < 2
        and len(one + other) <= _SHORT
    )


def phrasings(readings: Sequence[Reading]) -> dict[str, Cues]:
    counts = Counter(term for each in readings for term in each.terms | each.done)
    usual = {term for term, count in counts.items() if count > 1}
    found: dict[str, Cues] = {}
    for reading in readings:
        for sentences, cues in _stretches(reading.text[:600].replace("’", "'")):
            text = " ".join(map(as_sentence, sentences))
            found.setdefault(text, cues | _of_its_form(sentences) | _of_its_matter(text, reading, readings, usual))
    return found


def _stretches(text: str) -> Iterator[tuple[list[str], Cues]]:
    masked = _QUOTED.sub(lambda found: "_" * len(found[0]), text)
    breaks = [(each.start(), each.end(), bool(each["full"])) for each in _BREAK.finditer(masked)]
    breaks = [(0, 0, True), *breaks, (len(text), len(text), True)]
    for first in range(len(breaks) - 1):
        for last in range(first + 1, min(first + _LONGEST + 1, len(breaks))):
            cuts = [breaks[first], *(each for each in breaks[first + 1 : last] if each[2]), breaks[last]]
            typed = [text[one[1] : other[0]].strip() for one, other in pairwise(cuts)]
            said = [plain(each) for each in typed]
            for sentences in (said, [*said[:-1], f"use {uncapitalised(said[-1] or ' ')}"])[
                : 1 + _names_a_thing(said[-1])
            ]:
                if (
                    sentences[2:]
                    or not all(is_lasting(each) and gist_of(each) for each in sentences)
                    or describes(sentences[-1])
                ):
                    continue
                asks = any("?" in text[start : end + 1] for start, end, _ in cuts[1:]) or typed[-1].endswith("?")
                yield (
                    sentences,
                    {
                        "a question": asks,
                        "begins a sentence": cuts[0][2],
                        "ends a sentence": cuts[-1][2],
                        "ends the message": last == len(breaks) - 1,
                        "as typed": all(one in other for one, other in zip(sentences, typed, strict=True)),
                        "asked politely": any(re.search(r"(?i)\bpl(?:ease|[sz])\b", each) for each in typed),
                        f"{last - first} stretches": 1,
                        "made an order": sentences != said,
                        "two sentences": len(sentences) > 1,
                    },
                )


def _names_a_thing(sentence: str) -> bool:
    """ "Short bullet points" may ask for them."""
    first, *others = sentence.lower().partition(", ")[0].split() or [""]
    opens = first in ("a", "an", "one") or first not in FILLER | ORDERS
    return (
        opens
        and len(others) < 5
        and not any(
            (each in FILLER and each not in ("and", "or", "for")) or re.search("ed$|oke$", each) for each in others
        )
    )


def _of_its_form(sentences: list[str]) -> Cues:
    parts = [part for each in sentences for part in re.split(r"[,;] ", _QUOTED.sub("it_", each))]
    words = re.findall(r"[a-z_]+", " ".join(parts).lower().replace("'", ""))
    said = read(". ".join(sentences))
    cues: Cues = {
        "bias": 1,
        "an order": is_instruction(sentences[0]),
        "a rule": is_general_rule(sentences[0]),
        "all rules": all(map(is_general_rule, sentences)),
        "parts that are no rule": sum(not is_general_rule(each) and not each.startswith("not ") for each in parts),
        "another language": not is_english(sentences[0]),
        "points": len(POINTERS.intersection(words)),
        "past": any(word.endswith("ed") for word in words),
        "bans": bool(said.rejected),
        "bans and wants": bool(said.rejected and said.wanted),
        "contrasts": bool(re.search(r"\b(?:not|instead of|rather than) ", " ".join(sentences)[4:])),
        "quotes": "it_" in words,
        "a number": bool(re.search(r"\d", " ".join(parts))),
        "a name": bool(re.search(r" [A-Z][a-z]+\b", " ".join(parts))),
        f"{min(len(words) // 3, 6) * 3} words or more": 1,
    }
    firsts = (re.sub(r"\W", "", part.lower().partition(" ")[0]) for part in parts)
    cues |= {
        f'{"then" if at else "first"} "{word}"': 1 for at, word in enumerate(firsts) if word in FILLER or word in ORDERS
    }
    return (
        cues
        | {f'"{word}"': 1 for word in words if word in FILLER}
        | {f'last "{each}"': 1 for each in words[-1:] if each in FILLER}
    )


def _of_its_matter(text: str, own: Reading, readings: Sequence[Reading], usual: set[str]) -> Cues:
    terms = gist_of(text)
    others = [each for each in readings if each is not own]
    return {
        "of what they share": len(terms & usual) / max(1, len(usual)),
        "shared": min(3, len(terms & usual)),
        "a word that another typed": any(parts_of(text) & parts_of(each.text) for each in others),
        "nothing shared": not terms & usual,
        "borne out": sum(bool(terms & each.terms) for each in others) / max(1, len(others)),
        "its own": min(5, len(terms - usual - own.skill.spread.keys())),
        "the skill's": min(3, len(terms & own.skill.spread.keys())),
        "says nothing": not terms,
    }
