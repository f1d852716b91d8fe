"""One open refinement for each file that has something to learn."""

import json
from collections import Counter
from itertools import count
from pathlib import Path

import msgspec
from django.db import transaction
from django.db.models import Count, Max, QuerySet

from detection.models import Proposal, StoredOccasion
from detection.observations import Observations, checksum
from detection.refinement.assessment import Assessment, Decided, assess
from detection.refinement.guardrails import Allowance, Refined, allowance
from detection.refinement.hunks import hunks_from, hunks_of, refined_text, rejected_ids
from detection.refinement.lessons import counted
from detection.refinement.occasions import Sign
from detection.refinement.scanning import load_occasions, scan
from detection.standing import OPEN, outlived_evidence, save_evidence, set_evidence
from ingest.config import Config
from ingest.installed import Installed
from ingest.models import Project, Session


def refresh_refinements(observations: Observations) -> None:
    scan(observations)
    signs = StoredOccasion.objects.exclude(sign__in=(Sign.USE, Sign.WORKS)).values_list("path")
    enough = signs.annotate(count=Count("id")).filter(count__gte=observations.config.refinement_corrections)
    paths = {path for path, _ in enough} | set(_refinements().filter(state__in=OPEN).values_list("target", flat=True))
    files = (*observations.installed, *observations.instructions)
    items = [item for item in files if item.writable and str(item.path) in paths]
    for item in items:
        refresh_refinement(item, observations.config, observations.now)
    _refinements().filter(state__in=OPEN).exclude(target__in=[str(item.path) for item in items]).delete()


def refresh_refinement(item: Installed, config: Config, now: int) -> None:
    """Make the file's diff afresh from the stored occasions."""
    assessment = assess_item(item, config, now)
    with transaction.atomic():
        # An undo or a restore can reopen an earlier one, whose page the user is then looking at.
        still_open = _refinements().filter(target=str(item.path), state__in=OPEN)
        proposal = still_open.order_by("created_at", "id").first()
        still_open.exclude(id=proposal.id if proposal else "").delete()
        if assessment.proposed:
            proposal = proposal or Proposal(id=_new_id(item), kind=Proposal.Kind.REFINEMENT, created_at=now)
            describe(proposal, item, assessment, now)
            save_evidence(proposal)
        elif proposal and not (proposal.base_hash == item.digest and outlived_evidence(proposal)):
            proposal.delete()


def assess_item(item: Installed, config: Config, now: int) -> Assessment:
    return assess(item, load_occasions(str(item.path)), allowance_of(item, config), _decided(item.path), now)


def allowance_of(item: Installed, config: Config) -> Allowance:
    return allowance_at(item.path, item.text, config)


def allowance_at(path: Path, text: str, config: Config) -> Allowance:
    """The journal belongs to the layer above, and is seen from here as the changes that proposals led to."""
    written = Proposal.objects.filter(kind=Proposal.Kind.REFINEMENT, target=str(path), changes__state="written")
    rows = written.order_by("changes__id").values_list("changes__at", "changes__before", "changes__after")
    past = [Refined(at, bytes(before or b""), bytes(after or b"")) for at, before, after in rows]
    return allowance(text.encode(), past, config)


def _refinements() -> QuerySet[Proposal]:
    return Proposal.objects.mined().filter(kind=Proposal.Kind.REFINEMENT)


def _new_id(item: Installed) -> str:
    taken = set(_refinements().values_list("id", flat=True))
    return next(id for number in count() if (id := "r" + checksum(str(item.path), number)[:7]) not in taken)


def _decided(path: Path) -> Decided:
    created = Proposal.objects.exclude(kind=Proposal.Kind.REFINEMENT).filter(changes__path=str(path))
    decided = Decided(created_at=created.aggregate(at=Max("changes__at"))["at"] or 0)
    for proposal in _refinements().filter(target=str(path)).exclude(state__in=OPEN):
        if proposal.state == Proposal.State.DISMISSED:
            decided.declined.update(proposal.fingerprints)
            continue
        ids = rejected_ids(proposal.choices.get("fields", {}))
        hunks = hunks_of(proposal)
        # A lesson can have several hunks, and has been learnt if any of them was taken.
        taken = {mark for hunk in hunks if hunk.id not in ids for mark in hunk.marks}
        rejected = {mark for hunk in hunks for mark in hunk.marks} - taken
        decided.declined |= rejected
        decided.rejected |= rejected
        decided.applied |= set(proposal.fingerprints) - rejected
    return decided


def describe(proposal: Proposal, item: Installed, assessment: Assessment, now: int) -> None:
    """Fill in all that follows from the file and the evidence. The user's choices are left alone."""
    hunks, lessons = hunks_from(assessment, hunks_of(proposal)), [lesson for lesson, _ in assessment.proposed]
    evidence = [each for lesson in lessons for each in lesson.evidence]
    proposal.name, proposal.home, proposal.target = item.name, item.kind, str(item.path)
    proposal.scope = Proposal.Scope.PROJECT if item.project else Proposal.Scope.USER
    proposal.project = Project.objects.filter(path=item.project).first() if item.project else None
    proposal.draft, proposal.base_hash = refined_text(item.text, hunks, (), {}), item.digest
    proposal.summary = " ".join(lesson.title for lesson in lessons)
    proposal.turn_uuids = sorted({each.turn_uuid for each in evidence} - {""})
    proposal.fingerprints = sorted({mark for lesson in lessons for mark in lesson.marks})
    set_evidence(proposal, {each.session_id for each in evidence}, [each.at for each in evidence], now)
    sessions = Session.objects.filter(id__in=proposal.session_ids)
    counts = sum((lesson.counts for lesson in lessons), Counter[str]())
    proposal.details = {
        "cause": str(lessons[0].kind),
        "reason": f"From {counted(counts)}.",
        "projects": sorted(set(sessions.values_list("project__name", flat=True))),
        "hunks": json.loads(msgspec.json.encode(hunks)),
        "left_out": [
            {"title": lesson.title, "why": lesson.held}
            for lesson in assessment.lessons
            if lesson.options and lesson.held
        ],
    }
