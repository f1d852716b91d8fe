"""The limits on refinement, enforced under the writer's lock whichever route led there."""

from pathlib import Path

from detection.asking.editing import is_tightening
from detection.asking.grounds import grounds_of
from detection.models import Proposal
from detection.refinement.guardrails import Refined, allowance
from ingest.config import load_config
from ingest.errors import UserError
from skilldash.models import Change
from skilldash.writer.plans import FileWrite


def enforce(write: FileWrite, proposal: Proposal | None, now: int) -> None:
    config = load_config()
    if write.before is None or proposal is None or proposal.target != str(write.path):
        raise UserError(f"{write.path} is not the existing file of a refinement, so nothing was written.")
    if not _has_evidence(proposal, config.refinement_corrections):
        raise UserError(
            f"A refinement needs {config.refinement_corrections} pieces of evidence, so nothing was written."
        )
    allowed = allowance(write.before, _earlier(write.path), config)
    if cooldown := allowed.cooldown(now):
        raise UserError(f"{write.path} was refined recently and its {cooldown}, so nothing was written.")
    if problem := allowed.measure(write.after.decode(errors="replace")).problem:
        raise UserError(f"{problem} Nothing was written.")


def _has_evidence(proposal: Proposal, needed: int) -> bool:
    """An edit that only shortens instructions teaches nothing new, and so needs none."""
    if not proposal.by_claude:
        return min((len(hunk["evidence"]) for hunk in proposal.details.get("hunks", [])), default=0) >= needed
    grounds = grounds_of(proposal)
    return len(grounds.turns) >= needed or is_tightening(proposal.home, grounds.old, proposal.draft)


def _earlier(path: Path) -> list[Refined]:
    written = Change.objects.filter(kind=Change.Kind.REFINEMENT, state=Change.State.WRITTEN).to_file(path)
    return [Refined(each.at, bytes(each.before or b""), bytes(each.after or b"")) for each in written]
