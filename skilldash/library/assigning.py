"""The user's word on which skills and agents a correction is about."""

from collections.abc import Iterable

from detection.models import Assignment, StoredOccasion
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
