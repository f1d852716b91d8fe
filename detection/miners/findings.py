"""Findings: a reviewer's remark about the code, pasted in. No two share their words, so they are known by form."""

import re
from collections.abc import Iterator

from detection.evidence.actions import usual_checks
from detection.evidence.corpus import Corpus, Episode, count_units
from detection.evidence.messages import is_prose
from detection.evidence.quotes import typical_quotes
from detection.patterns import Action, Kind, Pattern
from ingest.text.lexicon import PERSONAL, REMARK
from ingest.text.terms import words_of
from ingest.vocabulary import Tool

_SHORTEST = 180
_CODE_NAME = re.compile(r"[a-z][A-Z][a-z]|[a-z]_[a-z]|\w\(\)|`\w|\bline \d+|\w\.\w+:\d+")
_OBJECTION = re.compile(r"(?i)\b(?:but|however|consider|should|could|lacks?|never|instead of|without|missing)\b")


def mine(corpus: Corpus) -> Iterator[Pattern]:
    episodes = [ask for ask in corpus.asks if _is_finding(ask)]
    introduced = [episode for episode in episodes if _is_introduced(episode)]
    if count_units(episodes) >= corpus.floor and introduced:
        quotes = typical_quotes([(episode, episode.message.ask) for episode in introduced])
        yield Pattern(
            Kind.REQUEST,
            "pasted review finding",
            [episode.occurrence(corrections=episode.corrected) for episode in episodes],
            name="address-pasted-finding",
            purpose="check a pasted review finding against the code, fix it if it holds and run the checks",
            quotes=quotes,
            words=["review", "finding"],
            pasted=True,
            actions=_actions(episodes),
            specificity=0.55,
        )


def _is_introduced(episode: Episode) -> bool:
    message = episode.message
    return message.pasted and len(words_of(message.ask)) <= 8 and bool(REMARK.search(message.ask))


def _is_finding(episode: Episode) -> bool:
    """Introduced as one, or written as a reviewer writes: about named code, with an objection, and to nobody."""
    text = episode.turn.text[:1500]
    if len(text) < _SHORTEST or episode.turn.command or episode.points_at_skill:
        return False
    if _is_introduced(episode):
        return True
    formal = text[0].isupper() and is_prose(text) and not PERSONAL.search(text)
    return formal and len(episode.turn.text) < 1500 and bool(_CODE_NAME.search(text) and _OBJECTION.search(text))


def _actions(episodes: list[Episode]) -> list[Action]:
    looking = (Tool.READ, Tool.SEARCH, Tool.DELEGATE)
    verified = count_units(each for each in episodes if any(call.tool in looking for call in each.turn.calls))
    mended = [episode for episode in episodes if "edit" in episode.features]
    steps = [Action("verify", verified), Action("mend", count_units(mended))]
    return [step for step in steps if step.sessions] + usual_checks(mended, 0.5)
