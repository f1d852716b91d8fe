"""Words of a skill, each with another that the corrections may want in its place."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from detection.refinement.amendments.candidates import Case
from detection.refinement.amendments.stances import favour, mention_of
from detection.refinement.readings import FILE
from detection.refinement.statements import parts_of, read
from ingest.text.lexicon import FILLER
from ingest.text.thesaurus import RIVALS

_NUMBER = re.compile(r"(?<![\w.:-])\d{2,}(?![\w:-]|\.\d)")
_QUOTED = re.compile(r"""(?<!\w)["'`]([\w./:@#-][^"'`]{0,40}?)["'`](?!\w)""")
_COMPOUND = re.compile(r"(?<![\w./-])(?:\w+(?:[./_]\w+)+|(?:[A-Z][a-z]+){2,}|[a-z_]+: [a-z]+$)", re.MULTILINE)
_VALUE = re.compile(r"(?<![\w-])[a-zA-Z][\w.-]*\w")
_SETTING = re.compile(r"""(?:--[\w-]+[ =]|\w: )["']?([a-zA-Z][\w.-]*\w)(?=["'`,]|$| -)""", re.MULTILINE)
_JOINT = re.compile(r"[./_]|: |(?<=[a-z])(?=[A-Z])")

Pair = tuple[str, str]  # What is wrong, and what is right.


def said_swaps(case: Case) -> dict[Pair, str]:
    """With how each is known."""
    sources = {
        "a number": _numbers(case),
        "a quotation": _quotations(case),
        "said as a swap": (each.said.swap for each in case.readings if each.said.swap),
        "another value": _other_values(case),
        "another file": _other_files(case),
        "a lookalike": _lookalikes(case),
        "rivals": _rivals(case),
    }
    return {pair: source for source, pairs in sources.items() for pair in pairs if _is_wanted(*pair, case)}


def _is_wanted(old: str, new: str, case: Case) -> bool:
    against = case.rejecting([new]) > case.rejecting([old]) or any(
        each.said.swap == (new, old) for each in case.readings
    )
    forgotten = case.misses_something > 0.5 and not case.naming([old])
    said, own = read(case.sentence), parts_of(old) - parts_of(new)
    asked_for = bool(own) and own <= said.wanted - said.rejected and not parts_of(new) <= parts_of(case.sentence)
    return not (against or forgotten or asked_for or case.wants_both)


def _typed(case: Case) -> str:
    return "\n".join(each.text for each in case.readings)


def _is_usual(word: str, case: Case) -> bool:
    return case.naming([word]) * len(case.readings) > 1


def _numbers(case: Case) -> Iterator[Pair]:
    body = case.skill.root.text
    new = (each for each in _NUMBER.findall(_typed(case)) if each not in body and _is_usual(each, case))
    return product(_NUMBER.findall(body), new)


def _quotations(case: Case) -> Iterator[Pair]:
    old = (each for each in _QUOTED.findall(case.skill.root.text) if " " not in each and case.naming([each]))
    return product(old, (each for each in _QUOTED.findall(_typed(case)) if " " not in each and _is_usual(each, case)))


def _other_files(case: Case) -> Iterator[Pair]:
    """One that most answers had to restore, and one that the user keeps naming."""
    body, repairs = case.skill.root.text, [" ".join(each.repairs) for each in case.readings]
    named = Counter(path for each in case.readings for path in each.files if path not in body)
    restored = (path for path in FILE.findall(body) if sum(path in each for each in repairs) * 2 > len(repairs))
    return product(restored, (path for path in named if named[path] > 1))


def _rivals(case: Case) -> Iterator[Pair]:
    for rivals in RIVALS:
        used = [each for each in rivals if mention_of(each).search(case.skill.root.text)]
        typed = (each for each in rivals if each not in used and mention_of(each).search(_typed(case)))
        yield from ((old, new) for old, new in product(used, typed) if favour(new, case) > favour(old, case))


def _other_values(case: Case) -> Iterator[Pair]:
    """A setting's value that the user names, and a word that they keep using and the skill lacks."""
    counts = Counter(word for each in case.readings for word in sorted(set(_VALUE.findall(each.text))))
    body = case.skill.root.text
    new = [
        word
        for word, count in counts.items()
        if count > 1 and word.lower() not in FILLER and word.lower() not in body.lower()
    ]
    old = dict.fromkeys(value for value in _SETTING.findall(body) if case.naming([value]))
    return product(old, new)


def _lookalikes(case: Case) -> Iterator[Pair]:
    """Names that differ in one part: `origin/main` and `origin/develop`, or `queue: low` and `queue: default`."""
    seen = " ".join([*(each.text for each in case.readings), *(run for each in case.readings for run in each.repairs)])
    own = dict.fromkeys(_COMPOUND.findall(case.skill.root.text))
    for new in (each for each in dict.fromkeys(_COMPOUND.findall(seen)) if each not in own):
        for old in own:
            parts = [_JOINT.split(each) for each in (old, new)]
            if (
                _JOINT.findall(old) == _JOINT.findall(new)
                and sum(one != other for one, other in zip(*parts, strict=True)) == 1
            ):
                yield old, new
