"""The limits on refinement, enforced under the writer's lock whichever route led there."""

from detection.models import Proposal
from ingest import clock
from ingest.config import load_config
from ingest.errors import UserError
from skilldash.models import Change
from skilldash.writer.plans import FileWrite


def enforce(write: FileWrite, proposal: Proposal | None, now: int) -> None:
    days = load_config().refinement_cooldown_days
    refinements = Change.objects.filter(path=str(write.path), kind=Change.Kind.REFINEMENT, state=Change.State.WRITTEN)
    if refinements.filter(at__gt=now - days * clock.DAY).exists():
        raise UserError(f"{write.path} was refined less than {days} days ago.")
