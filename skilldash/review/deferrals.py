"""The one step of the state machine that time makes. It stands apart so that updating need not import the planners."""

from detection.models import Proposal


def wake_deferred(now: int) -> None:
    """Looks before it writes: the watcher calls this every round, and a write would wait for the database."""
    due = Proposal.objects.filter(state=Proposal.State.DEFERRED, deferred_until__lte=now)
    if due.exists():
        due.update(state=Proposal.State.PENDING, decided_at=None, deferred_until=None)
