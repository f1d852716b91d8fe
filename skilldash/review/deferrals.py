"""Steps into and out of a deferral. They stand apart so that updating need not import the planners."""

from detection.models import Proposal


def wake_deferred(now: int) -> None:
    """Looks before it writes: the watcher calls this every round, and a write would wait for the database."""
    due = Proposal.objects.filter(state=Proposal.State.DEFERRED, deferred_until__lte=now)
    if due.exists():
        due.update(state=Proposal.State.PENDING, decided_at=None, deferred_until=None)


def defer_again(id: str, until: int, now: int) -> int:
    """Takes back the dismissal of one that was deferred."""
    dismissed = Proposal.objects.filter(id=id, state=Proposal.State.DISMISSED)
    return dismissed.update(state=Proposal.State.DEFERRED, decided_at=now, deferred_until=until, reason="")
