"""Several rules as one reviewed diff. Each is still a change of its own, so each can be undone alone."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from detection.candidates.rule_lines import add_rule, holds_rule
from detection.models import Proposal
from detection.notices import write_notices
from ingest.errors import UserError
from skilldash.models import Change
from skilldash.review.choices import OPEN_STATES, saved_choices
from skilldash.review.inbox import listed
from skilldash.review.planners import plan_for
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import FileChanged, write


@dataclass
class Batch:
    steps: list[tuple[Proposal, Plan]] = field(default_factory=list)  # Each plan starts where the last one ended.
    left_out: list[tuple[Proposal, str]] = field(default_factory=list)
    files: dict[Path, FileWrite] = field(default_factory=dict)  # From as it is to as it would be.

    @property
    def fingerprint(self) -> str:
        whole = Plan(Change.Kind.RULE, Path(), tuple(self.files.values()))
        return whole.file_hash + whole.text_hash

    @property
    def warnings(self) -> list[tuple[str, str]]:
        return [(proposal.name, warning) for proposal, plan in self.steps for warning in plan.warnings]


def batch_of(ids: Collection[str], now: int) -> Batch:
    batch = Batch()
    for proposal in listed().filter(id__in=ids, state__in=OPEN_STATES):
        is_rule = (proposal.kind, proposal.home) == (Proposal.Kind.CANDIDATE, Proposal.Home.RULE)
        if not is_rule or proposal.added_to or not proposal.text:
            batch.left_out.append((proposal, "Only new rules can be accepted together."))
        else:
            _add(batch, proposal, now)
    return batch


def _add(batch: Batch, proposal: Proposal, now: int) -> None:
    choices = saved_choices(proposal)
    plan = plan_for(proposal, choices, now)
    earlier = None if plan.obstacle else batch.files.get(plan.writes[0].path)
    if plan.obstacle or (earlier and holds_rule(earlier.after, choices.text)):
        batch.left_out.append((proposal, plan.obstacle or "Another of these rules says the same."))
        return
    main, *others = plan.writes
    if earlier:
        main = replace(main, before=earlier.after, after=add_rule(earlier.after, choices.text))
    writes = (main, *(each for each in others if each.path not in batch.files))
    batch.steps.append((proposal, replace(plan, writes=writes)))
    batch.files |= {each.path: replace(batch.files.get(each.path, each), after=each.after) for each in writes}


def accept_batch(ids: Collection[str], shown: str, now: int) -> list[Change]:
    """`shown` is the fingerprint of what the user saw. A second click finds nothing left to write."""
    changes: list[Change] = []
    with writer_lock():
        batch = batch_of(ids, now)
        if batch.steps and batch.fingerprint != shown:
            raise FileChanged("What would be written is not what was shown, so nothing was written. Review it again.")
        try:
            for proposal, plan in batch.steps:
                changes.append(write(plan, now, proposal))
        except (UserError, OSError) as error:
            raise UserError(f"{len(changes)} of the {len(batch.steps)} rules were written. {error}") from error
        finally:
            write_notices()
    return changes
