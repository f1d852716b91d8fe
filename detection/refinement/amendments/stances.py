"""Whether the corrections are for a choice or against it, and so whether a sentence of the skill's sides with them."""

import re

from detection.refinement.amendments.bans import bans_in
from detection.refinement.amendments.candidates import Case
from detection.refinement.document.tree import Node
from detection.refinement.statements import gist_of, read
from ingest.text.notions import notion_words
from ingest.text.thesaurus import FORMATS

_CLAUSE = re.compile(r"(?:[^,;.!?]|\.\w)+")
_AGAINST = re.compile(r"(?i)\b(?:no(?:t|body)?|never|stop|why|instead of|gave up|drop(?:ped)?|lose|off|from)\b|n't\b")
_AGAIN = re.compile(r"(?i)\bagain\b|n't\b")
_RULED_OUT = re.compile(r"(?i)\b(?:no|not|never|without|leaving out) ((?:(?! so )[^,;.:]|\.\w)+)")


def mention_of(phrase: str) -> re.Pattern[str]:
    spellings = "[ -]?".join(map(re.escape, re.split("[ -]", phrase.replace("case", " case").replace("  ", " "))))
    return re.compile(rf"(?i)(?<![\w/@{'.' * (phrase not in FORMATS)}-]){spellings}(?=s?(?![\w@-]))")


def favour(choice: str, case: Case) -> int:
    """How many more of their clauses ask for it than complain of it. One that merely has it counts as asking."""
    pattern = mention_of(choice)
    clauses = (each for one in case.readings for each in _CLAUSE.findall(one.text) if pattern.search(each))
    halves = (pattern.split(each, maxsplit=1) for each in clauses)
    return sum(-1 if _AGAINST.search(before) or _AGAIN.search(after) else 1 for before, after in halves)


def has_their_form(sentence: Node, case: Case) -> bool:
    """In the matter of form that they are about, it names a choice that they ask for, and none that they reject."""
    asked = _RULED_OUT.sub("", sentence.own)
    stances = [favour(word, case) for form in case.forms for word in notion_words(form, asked)]
    return max(stances, default=0) > 0 <= min(stances, default=0)


def shares_their_ban(passage: Node, case: Case) -> bool:
    """It rules out something that they rule out, and asks for nothing that they keep ruling out."""
    banned = {term for each in case.readings for term in each.said.rejected.union(*map(gist_of, bans_in(each.text)))}
    banned -= {term for each in case.readings for term in each.said.wanted}
    own = read(passage.own).rejected.union(*map(gist_of, _RULED_OUT.findall(passage.own)))
    return bool(banned & own) and not banned & case.usual_terms & gist_of(passage.own) - own
