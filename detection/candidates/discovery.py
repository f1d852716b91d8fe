"""The best pending candidates: those of the inbox, or those that another threshold or period would give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from detection.asking.grounds import as_pattern
from detection.candidates.catalogue import decode_pattern, held_back, status_of
from detection.candidates.identity import fingerprint, pattern_id
from detection.candidates.inbox import (
    Placement,
    drop_decided,
    evidence_fields,
    forms,
    load_candidates,
    new_proposal,
    pattern_of,
    place,
)
from detection.candidates.mined import mine
from detection.models import Proposal, StoredPattern, ViewedCandidate
from detection.observations import Observations
from detection.patterns import Pattern
from ingest.config import load_config
from ingest.models import Session

_VIEWED_KEPT = 500


@dataclass(frozen=True)
class Query:
    threshold: int | None = None
    since: int | None = None
    until: int | None = None
    project_id: int | None = None
    scope: str = ""
    kind: str = ""
    most: int = 10
    held: bool = False  # List what is held back too.

    @property
    def is_view(self) -> bool:
        return (self.threshold, self.since, self.until) != (None, None, None)


@dataclass(frozen=True)
class Found:
    proposal: Proposal  # In a view it is a copy with the view's evidence, and must not be saved.
    pattern: Pattern


@dataclass(frozen=True)
class Discovery:
    query: Query
    threshold: int
    sessions: QuerySet[Session]
    candidates: list[Found]
    matching: int  # Before the cut to `query.most`.
    pending: int  # Before the filters of scope and kind.
    decided: int
    statuses: Counter[str]  # How many patterns have each status.
    held: Sequence[Found] = ()  # Only if the query asks for them.


def discover(query: Query, now: int) -> Discovery:
    config = load_config()
    config = replace(config, threshold=query.threshold or config.threshold)
    observations = Observations(config, query.until or now, since=query.since, until=query.until)
    everything, statuses, held = _view(observations, query) if query.is_view else _inbox(query)
    here = [each for each in everything if _in_project(each.pattern, query)]
    pending = [each for each in here if each.proposal.state == Proposal.State.PENDING]
    matching = [each for each in pending if _matches(each.proposal.scope, each.pattern, query)]
    shown = matching[: query.most]
    held = [each for each in held if query.held and _in_project(each, query) and _matches(each.scope, each, query)]
    drafted = _drafted(held, observations)
    _remember([*shown, *drafted] if query.is_view else drafted, now)
    sessions = observations.listed().filter(**({"project_id": query.project_id} if query.project_id else {}))
    decided = len(here) - len(pending)
    return Discovery(query, config.threshold, sessions, shown, len(matching), len(pending), decided, statuses, drafted)


def _matches(scope: str, pattern: Pattern, query: Query) -> bool:
    return query.scope in ("", scope) and query.kind in ("", pattern.kind)


def _drafted(held: list[Pattern], observations: Observations) -> list[Found]:
    """As the proposals that they would be."""
    ids = set(Proposal.objects.values_list("id", flat=True))
    fresh = (each for each in held if pattern_id(each) not in ids)
    placements = [Placement(each, fingerprint(each), new_proposal(each, ids, observations.now)) for each in fresh]
    _fill_in(placements, observations)
    return [Found(each.proposal, each.pattern) for each in placements]


def _fill_in(placements: list[Placement], observations: Observations) -> None:
    for placement, form in zip(placements, forms(placements, observations) if placements else (), strict=True):
        for name, value in evidence_fields(placement, form, observations).items():
            setattr(placement.proposal, name, value)


def _in_project(pattern: Pattern, query: Query) -> bool:
    return query.project_id is None or query.project_id in pattern.project_ids


def _candidates() -> QuerySet[Proposal]:
    return Proposal.objects.in_sight().best_first().filter(kind=Proposal.Kind.CANDIDATE).select_related("project")


def _found(proposals: QuerySet[Proposal]) -> list[Found]:
    patterns = ((each, as_pattern(each) if each.by_claude else pattern_of(each)) for each in proposals)
    return [Found(proposal, pattern) for proposal, pattern in patterns if pattern]


def _inbox(query: Query) -> tuple[list[Found], Counter[str], list[Pattern]]:
    rows = StoredPattern.objects.filter(**({"project_id": query.project_id} if query.project_id else {}))
    held = [decode_pattern(row.data) for row in held_back()] if query.held else []
    return _found(_candidates()), Counter(rows.values_list("status", flat=True)), held


def _view(observations: Observations, query: Query) -> tuple[list[Found], Counter[str], list[Pattern]]:
    patterns, proposals = mine(observations).patterns, load_candidates()
    placements = place([pattern for pattern in patterns if not pattern.left_out], proposals, observations.now)
    _fill_in([each for each in placements if each.proposal.state == Proposal.State.PENDING], observations)
    drop_decided([each for each in patterns if each.held], proposals)
    threshold = observations.config.threshold
    statuses = Counter(status_of(each, threshold) for each in patterns if _in_project(each, query))
    replaced = set(Proposal.objects.exclude(id__in=_candidates().values("id")).values_list("id", flat=True))
    mined = [Found(each.proposal, each.pattern) for each in placements if each.proposal.id not in replaced]
    written = _found(_candidates().filter(author=Proposal.Author.CLAUDE))
    held = [each for each in patterns if each.held]
    return [*(each for each in written if _in_view(each.pattern, query)), *mined], statuses, held


def _in_view(pattern: Pattern, query: Query) -> bool:
    """Claude's proposals are not made again for a view, only left out if it has too little of their evidence."""
    within = [each for each in pattern.occurrences if (query.since or 0) <= each.at <= (query.until or each.at)]
    return len({each.family for each in within}) >= (query.threshold or 1)


def _remember(shown: list[Found], now: int) -> None:
    if not shown:
        return
    with transaction.atomic():
        for each in shown:
            if each.proposal._state.adding:
                data = msgspec.msgpack.encode(each.pattern)
                ViewedCandidate(each.proposal.id, each.proposal.name, now, each.pattern.session_ids, data).save()
        oldest = ViewedCandidate.objects.order_by("-shown_at", "id")[_VIEWED_KEPT:]
        ViewedCandidate.objects.filter(id__in=oldest.values("id")).delete()
