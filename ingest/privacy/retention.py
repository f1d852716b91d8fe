"""Keeping only as much history as the settings ask for. Proposals, decisions and the journal stay."""

from django.db import transaction

from ingest import clock
from ingest.config import Config
from ingest.models import Holder, Session
from ingest.privacy.trusted_time import time_before


def expired_sessions(config: Config, now: int) -> set[str]:
    """If the date is right."""
    return _expired(config, now - _max_age(config))


def held_by_doubt(config: Config, now: int) -> str:
    """A warning, if only a leap of the clock makes sessions too old."""
    if not (leapt := now - _max_age(config) - (oldest := _oldest_kept(config, now))):
        return ""
    if not (held := expired_sessions(config, now) - _expired(config, oldest)):
        return ""
    return (
        f"The clock went {leapt // clock.DAY} days ahead between uses. In case the date is wrong, `max_age_days` does "
        f"not count those days, and still keeps {len(held)} of your sessions. If it is right, saving the limits in "
        "Settings deletes them now."
    )


def prune(config: Config, now: int) -> int:
    """Delete the expired sessions in one transaction, and return how many there were."""
    if not (expired := _expired(config, _oldest_kept(config, now))):
        return 0
    from ingest.privacy.erasing import delete_sessions
    from ingest.privacy.loss import among

    with transaction.atomic():
        copied = Holder.objects.filter(session__in=among(expired)).values("key")
        forks = Holder.objects.filter(key__in=copied).values("session_id")
        Session.objects.filter(id__in=forks).update(stale=True)
        delete_sessions(expired)
    return len(expired)


def _max_age(config: Config) -> int:
    return (config.max_age_days or 0) * clock.DAY


def _oldest_kept(config: Config, now: int) -> int:
    return time_before(now, _max_age(config)) if config.max_age_days else now


def _expired(config: Config, oldest_kept: int) -> set[str]:
    newest_first = Session.objects.order_by("-ended_at", "id").values_list("id", flat=True)
    expired: set[str] = set()
    if config.max_age_days:
        expired.update(newest_first.filter(ended_at__lt=oldest_kept))
    if config.max_sessions:
        expired.update(newest_first.filter(id__in=Session.objects.listed())[config.max_sessions :])
    return expired
