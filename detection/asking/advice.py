"""Mined candidates that a reply advises against. Only the user dismisses, so they are deferred."""

from detection.asking.reply import Dropped, shown
from detection.models import Proposal
from ingest import clock
from ingest.config import Config
from ingest.models import Project


def follow_advice(project: Project, against: list[Dropped], config: Config, now: int) -> list[Dropped]:
    """Returns those that were deferred. One that the user has touched stays where it is."""
    waiting = Proposal.objects.in_sight().mined().untouched().filter(project=project, kind=Proposal.Kind.CANDIDATE)
    until, deferred = now + config.defer_days * clock.DAY, []
    for name, why in against:
        if waiting.filter(name=name).update(state=Proposal.State.DEFERRED, decided_at=now, deferred_until=until):
            deferred.append(Dropped(name, shown(why, 200)))
    return deferred
