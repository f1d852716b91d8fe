"""Corrections in which the user had to say again what a rule says."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q, QuerySet

from detection.breaches.breach import Breach
from detection.guards.passages import Passage
from detection.guards.wording import NEGATION
from detection.refinement.statements import contradicts, read
from ingest.models import Session, Turn
from ingest.pasting import typed_text
from ingest.text import lexicon
from ingest.text.sentences import as_order, clauses, is_order, sentences
from ingest.text.terms import JOB_TERMS, VERB_TERMS, words_of
from ingest.vocabulary import TYPED, MessageKind

_NEWEST = 500  # Corrections. The Library's list asks about every file each time that it is drawn.
_SHARED = 0.6  # Of the terms of the rule's clause. A rule that is long has to be told by as many as `_MANY`.
_MANY = 4
_ABOUT = 0.4  # Of the terms of the user's sentence. A long one holds any two words somewhere.
_GENERAL = VERB_TERMS - JOB_TERMS
_IMPATIENT = ("again", "forgot", "told you", "CLAUDE.md", "AGENTS.md")  # Of whatever kind the message is taken for.
_LABEL = re.compile(r"(?i)^\W*(?:important|critical|note|rule|warning)\W+")


class Correction(NamedTuple):
    breach: Breach
    subjects: set[str]


def corrections_in(sessions: QuerySet[Session]) -> list[Correction]:
    corrects = Q(kind__in=(MessageKind.CORRECTION, MessageKind.TEACHING))
    for word in _IMPATIENT:
        corrects |= Q(text__icontains=word)
    turns = Turn.objects.filter(corrects, session__in=sessions, arrival__in=TYPED, automated=False, agent="")
    rows = turns.order_by("-at").values_list("at", "session_id", "uuid", "session__family", "text", "pasted")
    said = (
        Breach(at, session_id, uuid, family, typed_text(text, pasted), was_said=True)
        for at, session_id, uuid, family, text, pasted in rows[:_NEWEST]
    )
    return [Correction(each, _subjects(each.text)) for each in said]


def reminders_of(rule: Passage, corrections: Sequence[Correction]) -> Iterator[Breach]:
    """Each with only the sentence that says it."""
    orders = _orders(rule.text)
    ordered = {term for order in orders for term in _subjects(order)}
    for each in (breach for breach, subjects in corrections if len(subjects & ordered) > 1):
        said = (one for one in sentences(each.text) if any(_restates(one, order) for order in orders))
        if sentence := next(said, ""):
            yield each._replace(text=sentence)


@lru_cache(maxsize=4096)
def _orders(text: str) -> list[str]:
    """An entry that says what a file is for, or a step of some job, is no rule."""
    rules = [each for each in sentences(text) if lexicon.INSTRUCTION.search(each) or _is_plain_order(each)]
    return [clause for rule in rules for clause in clauses(_LABEL.sub("", rule)) if len(_subjects(clause)) > 1]


def _is_plain_order(sentence: str) -> bool:
    return sentence[0].isalpha() and is_order(sentence)


def _subjects(text: str) -> set[str]:
    return words_of(text).keys() - _GENERAL


def _restates(sentence: str, order: str) -> bool:
    """The user may also set their rule aside, in the same words."""
    said, ordered = _subjects(sentence), _subjects(order)
    if len(said & ordered) < max(2, min(_MANY, _SHARED * len(ordered)), _ABOUT * len(said)):
        return False
    forbids = "without" not in sentence and any(lexicon.BAN.search(as_order(each)) for each in clauses(sentence))
    opposes = (forbids and not NEGATION.search(order)) or contradicts(read(sentence), read(order))
    return not opposes and not lexicon.FOR_NOW.search(sentence)
