"""Times that cannot be right. They are reported, and the data is kept."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Count, F, Q, QuerySet

from ingest import clock
from ingest.imports.overlap import LOOSE
from ingest.models import Session
from ingest.privacy.loss import among
from ingest.vocabulary import Origin

_NAMED = 10
_CLOCK_DRIFT = 5 * clock.MINUTE
_DURATION_MINUTES = 2


def find_anomalies(sessions: QuerySet[Session], now: int) -> dict[str, list[str]]:
    """A sentence for each anomaly, by session."""
    starts = Session.objects.listed().filter(started_at__gt=0, started_at__in=sessions.values("started_at"))
    starts = starts.exclude(id__startswith=LOOSE)  # They may be rows of the very session that they start with.
    shared = starts.values("started_at").annotate(families=Count("family", distinct=True)).filter(families__gt=1)
    shared_starts = set(shared.values_list("started_at", flat=True))
    future = now + _CLOCK_DRIFT
    suspects = sessions.filter(
        Q(ended_at__lt=F("started_at"))
        | Q(ended_at__gt=future)
        | Q(started_at__in=shared_starts)
        | Q(origin=Origin.IMPORT)
    )
    found = defaultdict(list)
    rows = suspects.values_list("id", "started_at", "ended_at", "summary")
    for session, start, end, summary in rows.iterator(chunk_size=100):
        if end < start:
            found[session].append("It ends before it starts.")
        if max(start, end) > future:
            found[session].append("It has a time in the future.")
        if start in shared_starts:
            found[session].append("An unrelated session has the same start time.")
        stated, elapsed = summary.get("durationMinutes", 0), (end - start) / clock.MINUTE
        if summary.get("imported") and abs(stated - elapsed) > _DURATION_MINUTES:
            found[session].append(f"Its imported duration is {stated:g} minutes, but its times give {elapsed:.0f}.")
    return dict(found)


def anomaly_warnings(changed: Collection[str]) -> list[str]:
    found = find_anomalies(Session.objects.listed().filter(id__in=among(changed)), clock.now())
    lines = [f"Session {session}: {' '.join(found[session])}" for session in sorted(found)]
    if len(lines) > _NAMED + 1:
        lines[_NAMED:] = [f"{len(lines) - _NAMED} more sessions have doubtful times; the page of each says how."]
    return lines
