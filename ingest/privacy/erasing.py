"""Deleting sessions and records with all that was made of them. Scrubbing the files follows: see `scrubbing`."""

from collections.abc import Collection

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.module_loading import import_string

from ingest.config import load_config
from ingest.models import Holder, HookReport, Label, Project, Session, Source
from ingest.privacy import tombstones
from ingest.privacy.loss import Loss, among
from ingest.privacy.scrubbing import owe_scrub
from ingest.privacy.withheld import withhold
from ingest.store import RECORDS


def owners(keys: Collection[int]) -> dict[int, str]:
    rows = (model.objects.filter(key__in=among(keys)).values_list("key", "session_id") for model in RECORDS)
    return {key: session for each in rows for key, session in each}


def record_keys(condition: Q) -> set[int]:
    return {key for model in RECORDS for key in model.objects.filter(condition).values_list("key", flat=True)}


def erase_records(keys: Collection[int], sessions: Collection[str] = ()) -> None:
    """Delete these records, in whichever sessions hold them, and these sessions whole."""
    owe_scrub()
    with transaction.atomic():
        holders = Holder.objects.filter(key__in=among(keys))
        trimmed = {*owners(keys).values(), *holders.values_list("session_id", flat=True)}.difference(sessions)
        loss = Loss(keys, frozenset(sessions), frozenset(trimmed))
        for forgetter in settings.FORGETTERS:
            import_string(forgetter)(loss)
        holders.delete()
        Label.objects.filter(uuid__in=among(loss.turns)).delete()
        for model in RECORDS:
            model.objects.filter(key__in=among(keys)).delete()
        _unname(trimmed.union(Session.objects.filter(forked_from__in=among(sessions)).values_list("id", flat=True)))
        _delete_with_projects(sessions)


def delete_sessions(sessions: Collection[str]) -> None:
    """Their files are not read again unless they change."""
    kin = Session.objects.filter(id__in=among(sessions)).values("family")
    Session.objects.filter(family__in=kin).update(family="", stale=True)
    withhold(Source.objects.filter(session_id__in=among(sessions)), load_config())
    HookReport.objects.filter(session_id__in=among(sessions)).delete()
    Session.objects.filter(id__in=among(sessions)).delete()


def _delete_with_projects(sessions: Collection[str]) -> None:
    """A project's path, and that of an empty transcript beside its sessions, would tell of them.

    A merge that an exclusion rests on stays.
    """
    projects = set(Session.objects.filter(id__in=among(sessions)).values_list("project_id", flat=True))
    delete_sessions(sessions)
    withhold(Source.objects.filter(session_id=""), load_config())
    excluding = Project.objects.filter(Q(excluded=True) | Q(merged_into__excluded=True)).exclude(merged_into=None)
    unused = Project.objects.filter(id__in=projects, sessions=None).exclude(id__in=excluding.values("merged_into"))
    emptied = list(unused.values_list("id", flat=True))
    Project.objects.filter(Q(id__in=emptied) | Q(merged_into__in=emptied)).delete()


def _unname(sessions: Collection[str]) -> None:
    """A title sums up what was forgotten, and a fork names the session that it came from."""
    tombstones.mark_trimmed(sessions)
    Session.objects.filter(id__in=among(sessions)).update(title="", forked_from="", summary={}, stale=True)
    for source in Source.objects.filter(session_id__in=among(sessions)):
        source.state = without_names(bytes(source.state), "held")
        source.save(update_fields=["state"])


def without_names(saved: bytes, *fields: str) -> bytes:
    """A reader's state without the session's title and parent, and without the further fields."""
    if not saved:
        return saved
    state = msgspec.msgpack.decode(saved)
    state["session"] |= {"title": "", "forked_from": ""}
    return msgspec.msgpack.encode({name: value for name, value in state.items() if name not in fields})
