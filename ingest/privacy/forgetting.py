"""Forgetting for good. The caller holds the ingest lock, and ingests afterwards, which scrubs the files."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Max, Q

from ingest.forks import settle_forks
from ingest.models import Holder, HookReport, Session
from ingest.privacy import tombstones
from ingest.privacy.erasing import erase_records, record_keys
from ingest.privacy.loss import among
from ingest.store import RECORDS


def forget_sessions(sessions: Collection[str]) -> None:
    """Their records go from their forks too. What they copied from another session stays with that one."""
    settle_forks()
    keys = record_keys(Q(session__in=among(sessions)))
    with transaction.atomic():
        tombstones.bury_sessions(dict.fromkeys(sessions, 0) | _own_since(sessions))
        tombstones.bury_records(keys)
        erase_records(keys, sessions)


def forget_before(at: int, earlier: Collection[str]) -> None:
    """The `earlier` sessions go whole. One that went on past that time keeps its later part."""
    with transaction.atomic():
        tombstones.raise_horizon(at)
        erase_records(record_keys(Q(at__lt=at)), earlier)


def forget_again() -> None:
    """Bring the database into line with the ledger. It may be a new one, or a copy from before a forgetting."""
    with transaction.atomic():
        if not tombstones.catch_up():
            return
        horizon = tombstones.horizon()
        sessions = tombstones.buried_sessions(Session.objects.values_list("id", flat=True))
        sessions.update(Session.objects.filter(stale=False, ended_at__lt=horizon).values_list("id", flat=True))
        keys = tombstones.buried(record_keys(Q())) | record_keys(Q(at__lt=horizon) | Q(session__in=among(sessions)))
        if keys or sessions:
            erase_records(keys, sessions)


def opt_out(own_since: Mapping[str, int]) -> None:
    """Sessions that ran with the minimal profile. The marker may come after some of one has been read."""
    if stored := list(Session.objects.filter(id__in=among(own_since)).values_list("id", flat=True)):
        forget_sessions(stored)
    tombstones.bury_sessions(own_since)
    HookReport.objects.filter(session_id__in=among(own_since)).delete()


def _own_since(sessions: Collection[str]) -> dict[str, int]:
    """For the forks among them, the time just after the last record that they copied."""
    holders = Holder.objects.filter(session__in=among(sessions))
    found = {}
    for session in holders.values_list("session_id", flat=True).distinct():
        held = Holder.objects.filter(session_id=session).values("key")
        copies = (model.objects.filter(key__in=held).exclude(session_id=session) for model in RECORDS)
        if last := max(each.aggregate(last=Max("at"))["last"] or 0 for each in copies):
            found[session] = last + 1
    return found
