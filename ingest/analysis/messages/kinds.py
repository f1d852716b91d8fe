"""Weighing a message's cues.

Corrections and failure reports each have a logistic regression, fitted by `tests/analysis/fit_classifier.py`. The
phrases of every language map to the same cues, and so share their weights. Teaching is a rule: a standing instruction
that is neither of those, nor a question.
"""

from collections.abc import Collection, Mapping

from ingest.analysis.messages.cues import find_cues
from ingest.analysis.messages.exchanges import exchanges
from ingest.analysis.messages.replacements import before_and_after
from ingest.analysis.messages.weights import CORRECTION, FAILURE_REPORT
from ingest.timeline import SessionData
from ingest.vocabulary import Arrival, MessageKind


def classify_messages(session: SessionData, labels: Mapping[str, str]) -> None:
    """Set each typed turn's kind, active skills, before and after. The user's own labels win."""
    active: list[str] = []
    for exchange in exchanges(session):
        turn, answered = exchange.turn, exchange.answered
        if answered:
            # A message that arrives mid-turn does not end the work that a skill began.
            carried = answered.active_skills if answered.arrival in (Arrival.QUEUED, Arrival.REFUSAL) else []
            active = list(dict.fromkeys([*carried, *answered.skills]))
        turn.active_skills = active
        turn.kind = labels.get(turn.uuid) or (MessageKind.OTHER if turn.automated else kind_of(find_cues(exchange)))
        turn.before, turn.after = before_and_after(exchange) if turn.kind == MessageKind.CORRECTION else ("", "")


def kind_of(
    cues: Collection[str], correction: Mapping[str, float] = CORRECTION, failure: Mapping[str, float] = FAILURE_REPORT
) -> MessageKind:
    corrects, reports = _score(cues, correction), _score(cues, failure)
    if "nothing-to-correct" not in cues and corrects > max(0, reports):
        return MessageKind.CORRECTION
    if reports > 0:
        return MessageKind.FAILURE_REPORT
    return MessageKind.TEACHING if "standing" in cues and not {"question", "pasted"} & set(cues) else MessageKind.OTHER


def _score(cues: Collection[str], weights: Mapping[str, float]) -> float:
    return round(weights["bias"] + sum([weights.get(cue, 0) for cue in cues]), 6)  # The same in any order.
