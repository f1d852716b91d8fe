"""The candidates' part of a refresh."""

from detection.candidates.catalogue import store_patterns
from detection.candidates.identity import pattern_id
from detection.candidates.inbox import drop_decided, load_candidates, same_job_as, taught_by, update_inbox
from detection.candidates.mined import Mining
from detection.models import ViewedCandidate
from detection.observations import Observations
from detection.selection.refined import mark_refined


def refresh_candidates(observations: Observations, mining: Mining) -> None:
    mining.store()
    mark_refined(mining.patterns)
    placements = update_inbox(mining.patterns, observations)
    proposal_ids = {pattern_id(each.pattern): each.proposal.id for each in placements if each.is_heir}
    for each in placements:
        if not each.is_heir:
            each.pattern.left_out = same_job_as(each.proposal)
    candidates, placed = load_candidates(), set(proposal_ids.values())
    drop_decided([each for each in mining.patterns if each.held], candidates)
    proposal_ids |= taught_by(mining.patterns, (each for id, each in candidates.items() if id not in placed))
    store_patterns(mining.patterns, proposal_ids, observations.config.threshold)
    _drop_viewed_without_evidence(observations)


def _drop_viewed_without_evidence(observations: Observations) -> None:
    if viewed := list(ViewedCandidate.objects.values_list("id", "session_ids")):
        stored = set(observations.listed().values_list("id", flat=True))
        ViewedCandidate.objects.filter(id__in=[id for id, used in viewed if not stored.issuperset(used)]).delete()
