"""Keeping the candidates in step with the ranked patterns, without touching what the user has decided or typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import msgspec
from django.db import transaction

from detection.candidates.composing import Form, compose
from detection.candidates.identity import Fingerprint, fingerprint, match, pattern_id
from detection.candidates.names import Names
from detection.models import Proposal
from detection.observations import Observations, checksum, code_version
from detection.patterns import Pattern
from detection.standing import OPEN

UNDECIDED = OPEN
_BATCH = 50


@dataclass
class Placement:
    """A pattern that could be a candidate, and the proposal that it is."""

    pattern: Pattern
    fingerprint: Fingerprint
    proposal: Proposal
    is_new: bool = False
    is_heir: bool = True  # False for a further pattern that a decision covers.


def place(patterns: Sequence[Pattern], proposals: dict[str, Proposal], now: int) -> list[Placement]:
    """Nothing is saved. A pattern that was left out counts only if the user has made a candidate of it."""
    known = {id: fingerprints_of(proposal) for id, proposal in proposals.items() if proposal.fingerprints}
    pinned = {id for id, proposal in proposals.items() if proposal.pinned}
    eligible = [each for each in patterns if not each.left_out or (pinned and pattern_id(each) in pinned)]
    prints = [fingerprint(pattern) for pattern in eligible]
    heirs, alike = match(prints, known)
    ids = set(proposals)
    placements = []
    for position, (pattern, marks) in enumerate(zip(eligible, prints, strict=True)):
        decided = [id for id in alike.get(position, ()) if proposals[id].state != Proposal.State.PENDING]
        if position in heirs:
            placements.append(Placement(pattern, marks, proposals[heirs[position]]))
        elif decided:
            placements.append(Placement(pattern, marks, proposals[decided[0]], is_heir=False))
        elif not pattern.left_out:
            proposal = new_proposal(pattern, ids, now)
            ids.add(proposal.id)
            placements.append(Placement(pattern, marks, proposal, is_new=True))
    return placements


def drop_decided(held: Sequence[Pattern], proposals: dict[str, Proposal]) -> None:
    """What the user has decided on does not come back among what is held back."""
    decided = {id: each for id, each in proposals.items() if each.state != Proposal.State.PENDING and each.fingerprints}
    if decided:
        _, alike = match(list(map(fingerprint, held)), {id: fingerprints_of(each) for id, each in decided.items()})
        for position, (id, *_) in alike.items():
            held[position].held, held[position].left_out = False, same_job_as(decided[id])


def taught_by(patterns: Sequence[Pattern], proposals: Iterable[Proposal]) -> dict[str, str]:
    """By the id of a pattern that has cost something, the accepted proposal that it became.

    The file that was written covers the pattern, which is therefore left out and has no placement.
    """
    accepted = {each.id: fingerprints_of(each) for each in proposals if each.state == Proposal.State.ACCEPTED}
    places = {(each.kind, id) for versions in accepted.values() for each in versions for id in each.projects}
    near = (each for each in patterns if each.left_out and (each.kind, each.project_id) in places)
    costly = [each for each in near if any(seen.failed_calls or seen.corrections for seen in each.occurrences)]
    heirs, _ = match(list(map(fingerprint, costly)), {id: versions for id, versions in accepted.items() if versions})
    return {pattern_id(costly[position]): id for position, id in heirs.items()}


def same_job_as(decided: Proposal) -> str:
    return f"It is the same job as {decided.name}, which you {decided.state}."


def load_candidates() -> dict[str, Proposal]:
    candidates = Proposal.objects.mined().filter(kind=Proposal.Kind.CANDIDATE)
    return candidates.defer("details", "draft").order_by("id").in_bulk()


def new_proposal(pattern: Pattern, taken_ids: set[str], now: int) -> Proposal:
    id = next(id for attempt in count() if (id := pattern_id(pattern, attempt)) not in taken_ids)
    return Proposal(id=id, kind=Proposal.Kind.CANDIDATE, created_at=now)


def fingerprints_of(proposal: Proposal) -> list[Fingerprint]:
    return msgspec.convert(proposal.fingerprints, list[Fingerprint])


def pattern_of(proposal: Proposal, version: str = "pattern") -> Pattern | None:
    """None once its evidence has been forgotten. The version "edited_from" is the one behind the user's text."""
    try:
        return msgspec.convert(proposal.details.get(version), Pattern)
    except msgspec.ValidationError:  # Absent, or in the shape of an older skilldash.
        return None


def forms(placements: Sequence[Placement], observations: Observations) -> list[Form]:
    """For each draft. Beside a text of the user's, it is the one that "Discard my changes" returns to."""
    names = Names(observations.installed)
    chosen = []
    for placement in placements:
        pattern, proposal = placement.pattern, placement.proposal
        if proposal.choices and not proposal.edited:
            chosen.append(Form(proposal.name, proposal.scope, proposal.home))
        else:
            home = proposal.home if proposal.edited or proposal.pinned else pattern.home
            chosen.append(Form(names.give(pattern, proposal.id), pattern.scope, home))
    return chosen


def evidence_fields(placement: Placement, form: Form, observations: Observations) -> dict[str, Any]:
    pattern, proposal = placement.pattern, placement.proposal
    composed = compose(pattern, form, observations.installed)
    details = {"pattern": msgspec.to_builtins(pattern), "reason": pattern.reason, "withheld": composed.withheld}
    if proposal.edited:
        details["edited_from"] = proposal.details.get("edited_from") or proposal.details.get("pattern")
    place = {"name": form.name, "scope": form.scope, "home": form.home, "project_id": pattern.project_id or None}
    return {
        **({} if proposal.edited or proposal.choices else place),
        "summary": composed.description,
        "draft": composed.text,
        "session_ids": pattern.session_ids,
        "turn_uuids": pattern.turn_uuids,
        "occurrences": pattern.sessions,
        "days": pattern.days,
        "first_seen": pattern.first_seen,
        "last_seen": pattern.last_seen,
        "confidence": pattern.confidence.total,
        "usefulness": pattern.usefulness,
        "details": details,
        "fingerprints": [_stored(placement.fingerprint)],
    }


def update_inbox(patterns: Sequence[Pattern], observations: Observations) -> list[Placement]:
    proposals = load_candidates()
    placements = place(patterns, proposals, observations.now)
    heirs = [each for each in placements if each.is_heir]
    changes = iter([*_fresh_evidence(heirs, observations), *_fresh_fingerprints(heirs)])
    while batch := list(islice(changes, _BATCH)):
        _save(batch)
    # One that has just been undone only looks stale: its own file was still there to cover the pattern.
    _remove_stale(set(proposals) - {each.proposal.id for each in heirs} - observations.decided)
    return placements


Change = tuple[Placement, dict[str, Any]]


def _fresh_evidence(placements: list[Placement], observations: Observations) -> list[Change]:
    undecided = [each for each in placements if each.proposal.state in UNDECIDED]
    commands = [(item.path, item.description) for item in observations.installed if item.name.startswith("gsd:")]
    setting = checksum(code_version(), commands)
    changes = []
    for placement, form in zip(undecided, forms(undecided, observations), strict=True):
        revision = checksum(msgspec.msgpack.encode(placement.pattern), form, setting)
        if revision != placement.proposal.revision:
            changes.append((placement, {**evidence_fields(placement, form, observations), "revision": revision}))
    return changes


def _fresh_fingerprints(placements: list[Placement]) -> list[Change]:
    """A decided proposal keeps its evidence as it was, and learns what its pattern looks like now."""
    decided = [each for each in placements if each.proposal.state not in UNDECIDED]
    return [
        (each, {"fingerprints": [each.proposal.fingerprints[0], _stored(each.fingerprint)]})
        for each in decided
        if each.fingerprint != fingerprints_of(each.proposal)[-1]
    ]


def _stored(marks: Fingerprint) -> Any:
    return msgspec.to_builtins(marks, order="deterministic")


def _save(changes: list[Change]) -> None:
    """A proposal that the user has decided or renamed since it was read is left for the next refresh."""
    with transaction.atomic():
        for placement, fields in changes:
            read = placement.proposal
            if placement.is_new:
                Proposal.objects.get_or_create(
                    id=read.id, defaults={**fields, "kind": read.kind, "created_at": read.created_at}
                )
            else:
                unchanged = {name: getattr(read, name) for name in ("id", "state", "name", "scope", "home", "edited")}
                Proposal.objects.filter(**unchanged).update(**fields)


def _remove_stale(ids: set[str]) -> None:
    with transaction.atomic():
        Proposal.objects.untouched().filter(id__in=ids, set_aside=[]).delete()
