"""What several corrections reject outright, and whether a piece of a skill speaks of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from detection.refinement.deeds import step_name
from detection.refinement.readings import Reading
from detection.refinement.statements import LENGTH, parts_of, read, terms_of
from ingest.text.notions import BREVITY, wants_sooner

_BAN = re.compile(
    r"(?i)(?:^|, )(?:do not|don't|never|no|skip|stop|avoid|leave(?= out| .* out\b)(?: out)?|drop|remove|cut) "
    r"(?!forget|skip|omit)"
    r"(?P<banned>[^,;]+?)(?: (?:in|into|on|to|for|from|at|out of) (?P<place>[^,;]+?))?"
    r"(?: (?:when|while|if|unless) (?P<condition>[^,;]+?))?(?: step| first| section)?(?:[,;]|\.?$)"
)
_QUOTED = re.compile(r"""(?<!\w)["'`](\w.{3,40}?\w)["'`](?!\w)""")
_CODE = re.compile(r"(?:#\[|@)\w{3,}")  # An attribute or an annotation.
_AT_LENGTH = re.compile(
    r"(?i)\b(?:thorough(?:ly)?|detailed|in (?:full|detail|depth)|comprehensive|exhaustive|paragraph)\b"
)
_NOT = re.compile(
    r"(?i)(?:, not|\binstead of|\brather than|(?:^|\bway )too) (?!the )(?:an? )?"
    r"(?P<banned>[\w-]+(?: [\w-]+)?)(?=[,.;!]|$)"
)


@dataclass(frozen=True)
class Rejections:
    terms: list[set[str]]  # Any one set, whole.
    phrases: list[str]
    length: bool
    replaced: bool  # Something else is wanted in its place.
    ran: set[str]  # The steps that were corrected.

    def hit(self, text: str) -> bool:
        words = parts_of(text)
        quoted = any(each in text.lower() for each in self.phrases)
        return quoted or any(each <= words for each in self.terms) or (self.length and bool(_AT_LENGTH.search(text)))

    @property
    def of_flags(self) -> bool:
        """Then the command itself is still wanted."""
        return any(term.startswith("-") for each in self.terms for term in each)

    def open(self, text: str) -> bool:
        """Whether what is banned is the text's own verb."""
        verb = parts_of(text.partition(" ")[0])
        return any(verb & each for each in self.terms)


def rejections_in(sentence: str, readings: Sequence[Reading], topic: set[str]) -> Rejections:
    """Those of the sentence, and of any other order about something exact or spoken of twice."""
    terms, phrases, own = [], [], sentence.partition(". ")[0]
    for text in (own, *(order for each in readings for order in each.orders)):
        found = None if wants_sooner(text) else _BAN.search(text)
        if not found or terms_of(found["condition"] or "") - topic - {"ask"}:
            continue
        banned = parts_of(re.sub(r"\b(?:yourself|ever|plain|bare)\b", "", found["banned"])) - {LENGTH}
        sure = text is own or banned & read(text).marked or sum(bool(banned & e.terms) for e in readings) > 1
        terms += [(banned - topic or banned) | (terms_of(found["place"] or "") - topic)] * bool(banned and sure)
        phrases += _QUOTED.findall(found["banned"].lower()) + _CODE.findall(found["banned"].lower()) * (text is own)
    others = (terms_of(found) - {LENGTH} - topic for each in readings for found in _NOT.findall(each.text))
    terms += filter(None, others)
    brief = (
        sum(BREVITY in each.notions for each in readings) * 2 > len(readings) and LENGTH not in read(sentence).wanted
    )
    replaced = any(each.said.swap or each.deed.rewrites for each in readings)
    return Rejections(
        terms, phrases, brief, replaced, {step_name(one) for each in readings for one in each.occasion.ran}
    )
