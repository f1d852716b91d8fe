"""The user's word on which skills and agents a message is about, and on which messages are one lesson."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from detection.models import Assignment, StoredOccasion
from detection.observations import checksum
from detection.refinement.occasions import Sign
from detection.refresh import invalidate, refresh
from ingest.errors import UserError
from ingest.installed import Installed, installed_for
from ingest.models import Turn
from skilldash.library.catalogue import load_items


def find_correction(uuid: str) -> Turn:
    turn = Turn.objects.filter(uuid=uuid, session__project__excluded=False).select_related("session__project").first()
    if turn is None:
        raise UserError("There is no such message; it may have been forgotten.")
    return turn


def assignable(turn: Turn) -> list[Installed]:
    return sorted(installed_for(load_items(), turn.session.project.path), key=lambda item: item.name)


def assigned_paths(turn: Turn) -> set[str]:
    stored = StoredOccasion.objects.filter(session=turn.session, turn_uuid=turn.uuid, sign=Sign.CORRECTION)
    return set(stored.values_list("path", flat=True))


def assign(turn: Turn, paths: Iterable[str] | None, now: int) -> None:
    """With None, it goes back to whatever was active."""
    if paths is None:
        Assignment.objects.filter(turn_uuid=turn.uuid).delete()
    else:
        Assignment.objects.update_or_create(
            turn_uuid=turn.uuid, defaults={"session": turn.session, "paths": sorted(paths)}
        )
    invalidate()
    refresh(now)


def join(turns: Sequence[Turn], item: Installed, now: int) -> None:
    """Each counts as a correction of the item. One that was joined to others before brings them along."""
    if len(turns) < 2:
        raise UserError("Tick at least two messages to make them one lesson.")
    uuids = [turn.uuid for turn in turns]
    earlier = set(Assignment.objects.filter(turn_uuid__in=uuids).values_list("lesson", flat=True)) - {""}
    lesson = checksum(sorted(uuids))
    with transaction.atomic():
        for turn in turns:
            fields = {
                "session": turn.session,
                "paths": sorted({*assigned_paths(turn), str(item.path)}),
                "lesson": lesson,
            }
            Assignment.objects.update_or_create(turn_uuid=turn.uuid, defaults=fields)
        Assignment.objects.filter(lesson__in=earlier).update(lesson=lesson)
    invalidate()
    refresh(now)


def separate(turn: Turn, now: int) -> None:
    Assignment.objects.filter(turn_uuid=turn.uuid).update(lesson="")
    invalidate()
    refresh(now)
