"""Keeping only as much history as the settings ask for. Proposals, decisions and the journal stay."""

from django.db import transaction

from ingest import clock
from ingest.config import Config
from ingest.models import Holder, Session
from ingest.privacy.trusted_time import trusted_time


def expired_sessions(config: Config, now: int) -> set[str]:
    newest_first = Session.objects.order_by("-ended_at", "id").values_list("id", flat=True)
    expired: set[str] = set()
    if config.max_age_days:
        expired.update(newest_first.filter(ended_at__lt=now - config.max_age_days * clock.DAY))
    if config.max_sessions:
        expired.update(newest_first.filter(id__in=Session.objects.listed())[config.max_sessions :])
    return expired


def held_by_doubt(config: Config, now: int) -> str:
    """A warning, if only a leap of the clock makes sessions too old."""
    if not config.max_age_days or (trusted := trusted_time(now)) == now:
        return ""
    if not (held := expired_sessions(config, now) - expired_sessions(config, trusted)):
        return ""
    return (
        f"The clock is {(now - trusted) // clock.DAY} days ahead of the last run, so `max_age_days` waits a week "
        f"before it deletes {len(held)} of your sessions. If the date is right, saving the limits in Settings does it."
    )


def prune(config: Config, now: int) -> int:
    """Delete the expired sessions in one transaction, and return how many there were."""
    if not (expired := expired_sessions(config, trusted_time(now))):
        return 0
    from ingest.privacy.erasing import delete_sessions
    from ingest.privacy.loss import among

    with transaction.atomic():
        copied = Holder.objects.filter(session__in=among(expired)).values("key")
        forks = Holder.objects.filter(key__in=copied).values("session_id")
        Session.objects.filter(id__in=forks).update(stale=True)
        delete_sessions(expired)
    return len(expired)
