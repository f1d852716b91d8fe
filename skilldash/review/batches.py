"""Several rules as one reviewed diff. Each is still a change of its own, so each can be undone alone."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from detection.candidates.rule_lines import add_rule, holds_rule
from detection.models import Proposal
from detection.notices import write_notices
from ingest.errors import UserError
from ingest.installed.site import Site
from skilldash.candidates.joint_rules import limit_warnings
from skilldash.failures import explain
from skilldash.homes.rule import plan_rule
from skilldash.models import Change
from skilldash.review.choices import OPEN_STATES, Choices, saved_choices
from skilldash.review.decisions import write_proposal
from skilldash.review.destinations import project_folder
from skilldash.review.inbox import listed
from skilldash.review.planners import plan_for
from skilldash.writer import files
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import FileWrite, Plan
from skilldash.writer.writing import NOT_AS_SHOWN, FileChanged


@dataclass
class Batch:
    steps: list[tuple[Proposal, Plan]] = field(default_factory=list)  # Each plan starts where the last one ended.
    left_out: list[tuple[Proposal, str]] = field(default_factory=list)
    files: dict[Path, FileWrite] = field(default_factory=dict)  # From as it is to as it would be.

    def written_to(self, path: Path) -> FileWrite | None:
        """AGENTS.md and CLAUDE.md are often one file, by a link."""
        return next((write for known, write in self.files.items() if files.real(known) == files.real(path)), None)

    @property
    def fingerprint(self) -> str:
        return Plan(Change.Kind.RULE, Path(), tuple(self.files.values())).fingerprint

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
    plan = _plan(batch, proposal, choices, now)
    writes = () if plan.obstacle else tuple(filter(None, (_continued(batch, each, choices) for each in plan.writes)))
    if all(map(_is_exclusion, writes)):
        batch.left_out.append((proposal, plan.obstacle or "Another of these rules says the same."))
        return
    if plan.clients:  # Rules that fit one by one may not fit together.
        site = Site(str(project_folder(proposal, choices) or ""))
        alone, together = (list(limit_warnings(list(each), site, list(plan.clients))) for each in (plan.writes, writes))
        plan = replace(plan, warnings=(*(each for each in plan.warnings if each not in alone), *together))
    batch.steps.append((proposal, replace(plan, writes=writes)))
    for write in writes:
        first = batch.written_to(write.path) or write
        batch.files[first.path] = replace(first, after=write.after)


def _plan(batch: Batch, proposal: Proposal, choices: Choices, now: int) -> Plan:
    """A file that an earlier rule creates can change what an agent reads, unless all are for Claude Code alone."""
    plan = plan_for(proposal, choices, now)
    coming = [each.path for each in batch.files.values() if not (each.before or b"").strip()]
    if plan.obstacle or not coming or not (plan.clients or any(earlier.clients for _, earlier in batch.steps)):
        return plan
    try:
        return plan_rule(proposal, choices, now, coming)
    except OSError as error:
        return replace(plan, obstacle=explain(error))


def _continued(batch: Batch, write: FileWrite, choices: Choices) -> FileWrite | None:
    """From where the earlier rules leave its file. None if they leave nothing to add."""
    if not (earlier := batch.written_to(write.path)):
        return write
    if _is_exclusion(write):
        lines = [line for line in write.after.splitlines(True) if line not in earlier.after.splitlines(True)]
        return replace(write, before=earlier.after, after=earlier.after + b"".join(lines)) if lines else None
    if holds_rule(earlier.after, choices.text):
        return None
    return replace(write, before=earlier.after, after=add_rule(earlier.after, choices.text))


def _is_exclusion(write: FileWrite) -> bool:
    return Change(path=str(write.path)).is_exclusion


def accept_batch(ids: Collection[str], shown: str, now: int) -> list[Change]:
    """`shown` is the fingerprint of what the user saw. A second click finds nothing left to write."""
    changes: list[Change] = []
    with writer_lock():
        batch = batch_of(ids, now)
        if batch.steps and batch.fingerprint != shown:
            raise FileChanged(NOT_AS_SHOWN)
        try:
            for proposal, plan in batch.steps:
                changes.append(write_proposal(plan, now, proposal))
        except (UserError, OSError) as error:
            raise UserError(f"{len(changes)} of the {len(batch.steps)} rules were written. {error}") from error
        finally:
            write_notices()
    return changes
