"""From one repository's sessions to its patterns. Nothing here depends on the date or on another repository."""

from collections.abc import Collection, Sequence

from detection.coverage import mark_covered, narrow_told
from detection.enrichment import Enricher
from detection.evidence.corpus import Corpus, build_corpus
from detection.evidence.instructions import teaches
from detection.miners import MINERS
from detection.miners.turns import of_refusals, of_turn
from detection.naming import give_name
from detection.patterns import Known, Pattern
from detection.selection.gates import why_not
from detection.selection.joining import merge
from ingest.analysis.tiers import evidence_units
from ingest.config import Config
from ingest.errors import UserError
from ingest.repositories import is_inside
from ingest.timeline import SessionData

_FEW_SESSIONS = 5  # Up to here, what was seen once is kept: it may add up with other projects.


def mine_project(sessions: Sequence[SessionData], known: Sequence[Known], config: Config) -> list[Pattern]:
    """Everything found, including what is below the threshold, covered by `known`, or part of another pattern."""
    patterns = propose(sessions, known, config)
    merge(patterns, config.threshold)
    narrow_told(patterns)
    return patterns


def propose(sessions: Sequence[SessionData], known: Sequence[Known], config: Config) -> list[Pattern]:
    """All that does not depend on the fitted weights."""
    habitual = [session for session in sessions if not session.headless]
    floor = 1 if len(habitual) <= _FEW_SESSIONS else min(2, config.threshold)
    units = evidence_units(habitual) | {session.id: session.family for session in habitual if teaches(session)}
    corpus = build_corpus(habitual, units, floor)
    patterns = list({(each.kind, each.key): each for mine in MINERS for each in reversed(list(mine(corpus)))}.values())
    enricher = Enricher(corpus)
    for pattern in patterns:
        enricher.enrich(pattern)
        give_name(pattern)
        pattern.features["own-skills"] = _runs_own_skills(pattern, known)
        pattern.features = {name: round(float(value), 3) for name, value in pattern.features.items() if value}
        pattern.left_out = why_not(pattern)
    mark_covered(patterns, corpus, known, config.threshold)
    return patterns


def _runs_own_skills(pattern: Pattern, known: Sequence[Known]) -> bool:
    """It names a skill that is in the project's folder, and that other projects lack."""
    named = {each.name.removeprefix("skill ") for each in pattern.actions if each.name.startswith("skill ")}
    return any(each.name in named and is_inside(each.path, pattern.project_path) for each in known)


def pattern_of_turn(session: SessionData, turn_uuid: str) -> Pattern:
    """What one turn taught, or else what it asked for and did."""
    corpus = build_corpus([session], {session.id: session.family}, floor=1)
    episode = next((each for each in corpus.episodes if each.turn.uuid == turn_uuid), None)
    if episode is None:
        raise UserError("That turn has no request or steps to make a skill of.")
    return _finished(of_turn(episode, corpus), corpus)


def pattern_of_refusals(sessions: list[SessionData], step: str, turn_uuids: Collection[str]) -> Pattern:
    corpus = build_corpus(sessions, {each.id: each.family for each in sessions}, floor=1)
    if not (episodes := [each for each in corpus.episodes if each.turn.uuid in turn_uuids]):
        raise UserError("Those turns are no longer stored.")
    return _finished(of_refusals(step, episodes), corpus)


def _finished(pattern: Pattern, corpus: Corpus) -> Pattern:
    Enricher(corpus).enrich(pattern)
    give_name(pattern)
    return pattern
