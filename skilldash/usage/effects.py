"""The stored answers to "Did it help?", put into words."""

import os
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import msgspec
from django.urls import reverse

from detection.effect.results import FEWEST_SESSIONS, UNMEASURED, Comparison, Verdict, is_measured
from detection.models import Effect, Proposal
from ingest.installed.item import item_id
from skilldash.guards.catalogue import working_proposals
from skilldash.models import Change
from skilldash.usage.advice import Remedy
from skilldash.usage.effect_rows import EffectRow, effect_rows
from skilldash.usage.wording import counted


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
        return _WORDINGS[self.verdict] if is_measured(self.proposal) else Wording("Not measured", "")

    @property
    def noun(self) -> str:
        return "refinement" if self.proposal.kind == Proposal.Kind.REFINEMENT else self.proposal.home

    @property
    def rows(self) -> list[EffectRow]:
        return effect_rows(self.comparison) if self.comparison else []

    @property
    def sentence(self) -> str:
        if not is_measured(self.proposal):
            return f"Nothing shows when a {self.noun} that Claude wrote applies, so its effect is not measured."
        if not self.comparison:
            return "It will be measured when sessions are next read."
        if not (after := self.comparison.calls.after).sessions:
            return "No session since has had an opportunity for it."
        seen = f"{counted(after.opportunities, 'matching turn')} in {counted(after.sessions, 'session')}"
        if self.verdict == Verdict.NEVER_LOADS:
            return f"It has not loaded in any of {seen}."
        if self.verdict == Verdict.NO_CHANGE:
            return f"After {seen}, no difference is larger than chance would explain."
        if self.verdict != Verdict.TOO_EARLY:
            first = {row.direction: row for row in reversed(self.rows)}
            return " ".join(first[direction].finding for direction in (-1, 1) if direction in first)
        if (earlier := self.comparison.calls.before.sessions) < FEWEST_SESSIONS:
            return f"{seen} so far. With {counted(earlier, 'session')} before it, there is too little to compare with."
        return f"{seen} so far."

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
    stored = Effect.objects.in_bulk()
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
    return msgspec.convert(effect.data, Comparison) if effect and effect.accepted_at == proposal.decided_at else None
