"""From one repository's sessions to its patterns. Nothing here depends on the date or on another repository."""

from collections.abc import Sequence

from detection.coverage import mark_covered
from detection.enrichment import Enricher
from detection.evidence.corpus import build_corpus
from detection.merging import merge
from detection.miners import MINERS
from detection.miners.requests import request_of_turn
from detection.naming import give_name
from detection.patterns import Known, Pattern
from ingest.analysis.tiers import evidence_units
from ingest.config import Config
from ingest.errors import UserError
from ingest.timeline import SessionData

_FEW_SESSIONS = 5  # Up to here, what was seen once is kept: it may add up with other projects.


def mine_project(sessions: Sequence[SessionData], known: Sequence[Known], config: Config) -> list[Pattern]:
    """Everything found, including what is below the threshold, covered by `known`, or part of another pattern."""
    habitual = [session for session in sessions if not session.headless]
    floor = 1 if len(habitual) <= _FEW_SESSIONS else min(2, config.threshold)
    corpus = build_corpus(habitual, evidence_units(habitual), floor)
    patterns = list({(each.kind, each.key): each for mine in MINERS for each in reversed(list(mine(corpus)))}.values())
    enricher = Enricher(corpus)
    for pattern in patterns:
        enricher.enrich(pattern)
        give_name(pattern)
    mark_covered(patterns, corpus, known, config.threshold)
    merge(patterns, config.threshold)
    return patterns


def pattern_of_turn(session: SessionData, turn_uuid: str) -> Pattern:
    """What one turn asked for and did, for a user who wants a skill of it without waiting for it to recur."""
    corpus = build_corpus([session], {session.id: session.family}, floor=1)
    episode = next((each for each in corpus.episodes if each.turn.uuid == turn_uuid), None)
    if episode is None:
        raise UserError("That turn has no request or steps to make a skill of.")
    pattern = request_of_turn(episode)
    Enricher(corpus).enrich(pattern)
    give_name(pattern)
    return pattern
