"""Turns that the user picks, without waiting for a miner to find them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.instructions import Form, instructions_of
from detection.evidence.notes import noted_lesson, written_lesson
from detection.miners import recoveries
from detection.miners.requests import request_of_turn
from detection.miners.rule_features import TELLING_OFF
from detection.miners.rules import noted_rule
from detection.patterns import Kind, Pattern, Rule
from detection.safety import code_span
from ingest.errors import UserError
from ingest.text.lexicon import REMEMBER_THIS
from ingest.text.sentences import as_order, is_order, sentences
from ingest.vocabulary import MCP_PREFIX, MessageKind

_HOW = re.compile(r"(?i)^use |\b(?:with|using|via|through|as|before|after|first|only|instead)\b")
_REACH = 4  # Turns back in which "this" is looked for.


def of_turn(episode: Episode, corpus: Corpus) -> Pattern:
    """A turn that teaches gives its lesson. What the agent did next was that day's work."""
    if lesson := noted_lesson(episode) or _instruction(episode, Form.LASTING):
        return noted_rule(episode, lesson, corpus)
    if any(REMEMBER_THIS.search(as_order(sentence)) for sentence in sentences(episode.turn.own_words)):
        return _what_to_remember(episode, corpus)
    if episode.turn.kind == MessageKind.CORRECTION and (lesson := _instruction(episode, Form.BAN)):
        return noted_rule(episode, lesson, corpus)
    return request_of_turn(episode)


def _what_to_remember(episode: Episode, corpus: Corpus) -> Pattern:
    """What the agent wrote down, or else the nearest thing that the user had to say or that had to be mended."""
    if lesson := written_lesson(episode) or _way_of_working(episode):
        return noted_rule(episode, lesson, corpus)
    for each in _backwards(episode):
        if lesson := _instruction(each, Form.LASTING, Form.BAN) or _objection(each):
            return noted_rule(episode, lesson, corpus)
        if mended := next(recoveries.mine(replace(corpus, episodes=[each])), None):
            return mended
    raise UserError("That turn asks for something to be remembered, but not what. Pick the turn in which you said it.")


def _way_of_working(episode: Episode) -> str:
    """An order that says how, beside the request to remember it. One that says only what is that day's job."""
    said = (as_order(sentence) for sentence in sentences(episode.turn.own_words))
    return next((each for each in said if is_order(each) and _HOW.search(each) and not REMEMBER_THIS.search(each)), "")


def _backwards(episode: Episode | None) -> Iterator[Episode]:
    for _ in range(_REACH):
        if episode:
            yield episode
            episode = episode.previous


def _instruction(episode: Episode, *forms: Form) -> str:
    said = (each for each in instructions_of(episode) if each.form in forms and each.stands_alone)
    return next((each.text for each in said if not REMEMBER_THIS.search(each.text)), "")


def _objection(episode: Episode) -> str:
    said = (as_order(sentence) for sentence in sentences(episode.turn.own_words))
    rest = ". ".join(sentence for sentence in said if not REMEMBER_THIS.search(sentence))
    return rest if episode.turn.kind in TELLING_OFF else ""


def of_refusals(step: str, episodes: list[Episode]) -> Pattern:
    """The user gave no reason, so all that is known is that the step is not to be taken unasked."""
    text = f"Ask me before you {'use' if step.startswith(MCP_PREFIX) else 'run'} {code_span(step)}"
    rule = Rule(text, count_units(episodes))
    occurrences = [each.occurrence() for each in episodes]
    return Pattern(Kind.RULE, f"refused {step}", occurrences, words=["ask", *step.split()], rules=[rule])
