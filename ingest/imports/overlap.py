"""A transcript wins over an import, in whichever order the two are read."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import Q, QuerySet

from ingest import clock
from ingest.models import Call, Event, Project, Session, Turn
from ingest.privacy.loss import among
from ingest.vocabulary import EventKind, Origin, Tool

# Rows that name no session are gathered into one for each project and day, whose id starts like this.
LOOSE = "imported-"
# Imported rows are numbered from here, which tells them from a transcript's rows in the same session.
FIRST_POSITION = -(2**31)

_SAME_MOMENT = clock.MINUTE  # A hook stamps its row a little after the client does.
_MODELS = (Turn, Call, Event)

Sighting = tuple[int, int, tuple[str, object]]  # A row's key and time, and what it shows.


def drop_overlap() -> None:
    """Delete the imported rows that transcripts also tell of."""
    loose = Session.objects.filter(origin=Origin.IMPORT, id__startswith=LOOSE)
    doubled = _doubled(loose) if loose.exists() else set()
    superseded = Q(session__in=Session.objects.filter(origin=Origin.TRANSCRIPT, stale=True), position__lt=0)
    with transaction.atomic():
        for model in _MODELS:
            twice = model.objects.filter(key__in=among(doubled))
            loose.filter(id__in=twice.values("session_id")).update(stale=True)
            twice.delete()
            model.objects.filter(superseded).delete()
        emptied = loose
        for model in _MODELS:
            emptied = emptied.exclude(id__in=model.objects.filter(session__in=loose).values("session_id"))
        emptied.delete()
        unused = {relation.name: None for relation in Project._meta.related_objects}
        Project.objects.filter(merged_into=None, **unused).delete()


def _doubled(loose: QuerySet[Session]) -> set[int]:
    rows = list(_sightings(loose))
    first, last = min((at for _, at, _ in rows), default=0), max((at for _, at, _ in rows), default=0)
    transcribed = Session.objects.filter(origin=Origin.TRANSCRIPT)
    meanwhile = transcribed.filter(
        Q(stale=True) | Q(ended_at__gte=first - _SAME_MOMENT), opened_at__lte=last + _SAME_MOMENT
    )
    times = defaultdict(list)
    for _, at, shown in sorted(_sightings(meanwhile), key=lambda sighting: sighting[1]):
        times[shown].append(at)
    return {key for key, at, shown in rows if _is_near(at, times[shown])}


def _sightings(sessions: QuerySet[Session]) -> Iterator[Sighting]:
    """Skills, commands and agents are matched by name; other work by its project."""
    events = Event.objects.filter(session__in=sessions, kind__in=(EventKind.SKILL, EventKind.COMMAND))
    for key, at, kind, name in events.values_list("key", "at", "kind", "name"):
        yield key, at, (kind, name)
    calls = Call.objects.filter(session__in=sessions)
    for key, at, tool, target, project in calls.values_list("key", "at", "tool", "target", "session__project"):
        yield key, at, (tool, target) if tool in (Tool.SKILL, Tool.DELEGATE) else ("work", project)
    for key, at, project in Turn.objects.filter(session__in=sessions).values_list("key", "at", "session__project"):
        yield key, at, ("work", project)


def _is_near(at: int, times: list[int]) -> bool:
    index = bisect_left(times, at - _SAME_MOMENT)
    return index < len(times) and times[index] <= at + _SAME_MOMENT
