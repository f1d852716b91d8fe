"""The stored answers to "Did it help?", put into words."""

import os
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import msgspec
from django.urls import reverse

from detection.effect.results import UNMEASURED, Comparison, Verdict
from detection.models import Effect, Proposal
from ingest.installed.item import item_id
from skilldash.guards.catalogue import working_proposals
from skilldash.models import Change
from skilldash.usage.advice import Remedy
from skilldash.usage.effect_rows import EffectRow, effect_rows
from skilldash.usage.effect_sentences import counts, outlook


class Wording(NamedTuple):
    label: str
    tone: str


_WORDINGS = {
    Verdict.WORSE: Wording("Worse since", "bad"),
    Verdict.NEVER_LOADS: Wording("Never loads", "warn"),
    Verdict.MIXED: Wording("Mixed", "warn"),
    Verdict.HELPED: Wording("Helped", "good"),
    Verdict.NO_CHANGE: Wording("No clear change", ""),
    Verdict.TOO_EARLY: Wording("Too early to tell", ""),
    Verdict.CANNOT_TELL: Wording("Cannot tell", ""),
    Verdict.NOT_MEASURED: Wording("Not measured", ""),
}
_NEEDS_ACTION = (Verdict.WORSE, Verdict.NEVER_LOADS, Verdict.MIXED)


@dataclass(frozen=True)
class Answer:
    change: Change
    proposal: Proposal
    comparison: Comparison | None  # None until the next refresh.
    refinement_id: str  # Of one that is waiting for the same file.

    @property
    def verdict(self) -> Verdict:
        return self.comparison.verdict if self.comparison else Verdict.TOO_EARLY

    @property
    def wording(self) -> Wording:
        return _WORDINGS[self.verdict] if self.comparison else Wording("Counting", "")

    @property
    def noun(self) -> str:
        return "refinement" if self.proposal.kind == Proposal.Kind.REFINEMENT else self.proposal.home

    @property
    def rows(self) -> list[EffectRow]:
        return effect_rows(self.comparison) if self.comparison and self.verdict != Verdict.NOT_MEASURED else []

    @property
    def sentence(self) -> str:
        return counts(self.comparison) if self.comparison else "The sessions from before it are being counted."

    @property
    def headline(self) -> str:
        return counts(self.comparison, brief=True) if self.comparison else self.sentence

    @property
    def outlook(self) -> str:
        return outlook(self.comparison) if self.comparison else ""

    @property
    def remedies(self) -> list[Remedy]:
        if self.verdict not in _NEEDS_ACTION:
            return []
        roll_back = Remedy("Roll it back", reverse("change", args=[self.change.id]))
        if self.proposal.home == Proposal.Home.GUARD:
            return [Remedy("Soften or remove it", f"{reverse('library')}#guards"), roll_back]
        if self.proposal.home == Proposal.Home.RULE:
            return [roll_back]
        if self.refinement_id:
            return [Remedy("Review the proposed refinement", reverse("proposal", args=[self.refinement_id])), roll_back]
        page = reverse("library-item", args=[item_id(self.change.path)])
        label = "Refine its description" if self.verdict == Verdict.NEVER_LOADS else "Refine it"
        return [Remedy(label, f"{page}#description"), roll_back]


def answers(**conditions: object) -> list[Answer]:
    """For the accepted changes that meet the conditions and whose file still stands. What needs action is first."""
    standing = Change.objects.listed().filter(state=Change.State.WRITTEN, proposal__state=Proposal.State.ACCEPTED)
    changes = standing.filter(**conditions).exclude(proposal__kind__in=UNMEASURED).select_related("proposal")
    stored = Effect.objects.defer("progress").in_bulk()
    waiting = Proposal.objects.filter(kind=Proposal.Kind.REFINEMENT, state=Proposal.State.PENDING)
    refinements = dict(waiting.values_list("target", "id"))
    guards = cache(working_proposals)
    found = [
        Answer(change, proposal, _comparison(stored.get(proposal.id), proposal), refinements.get(change.path, ""))
        for change in changes.defer("before", "after", "proposal__details", "proposal__fingerprints")
        if (proposal := change.proposal) and os.path.exists(change.path)
        if proposal.home != Proposal.Home.GUARD or proposal.id in guards()
    ]
    return sorted(found, key=lambda answer: list(Verdict).index(answer.verdict))


def _comparison(effect: Effect | None, proposal: Proposal) -> Comparison | None:
    """One that an older version stored lacks the counts of sessions, and waits for the next refresh."""
    if effect and effect.accepted_at == proposal.decided_at and "concerns" in effect.data:
        return msgspec.convert(effect.data, Comparison)
    return None
