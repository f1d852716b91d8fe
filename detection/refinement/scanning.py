"""Keeping the stored occasions in step with the sessions and the installed files."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields

from django.db import transaction
from django.db.models import Max, Window
from django.db.models.functions import RowNumber

from detection.models import Assignment, ScannedSession, StoredOccasion
from detection.observations import Observations, checksum, code_version
from detection.refinement.occasions import Occasion, Shelf, Sign, find_occasions
from ingest.history import stream_sessions
from ingest.installed import installed_for
from ingest.models import Label, Session
from ingest.timeline import SessionData
from ingest.vocabulary import MessageKind

_NEWEST = 150  # Occasions of one sign are compared in pairs, so only this many are.
_STORED = [field.name for field in fields(Occasion) if field.name != "lesson"]
_FEW = 500  # Sessions that are fetched or stored in one statement.


def scan(observations: Observations) -> None:
    """A session is read again only if it has changed, or the names, commands or paths in its project's files have."""
    assigned, verdicts = _rulings()
    scanned, version = dict(ScannedSession.objects.values_list("session_id", "stamp")), code_version()
    for id, project in observations.projects.items():
        told = [item for item in observations.instructions if item.loaded and item.project in ("", project.path)]
        shelf = Shelf(installed_for(observations.installed, project.path), project.path, instructions=told)
        names = [(str(item.path), sorted(item.names)) for item in shelf.items]
        files = checksum(version, names, shelf.commands, shelf.gone)
        sessions = observations.listed().filter(project_id=id).values_list("id", "digested_at")
        stamps = {
            session: f"{files}{at}{checksum(verdicts[session]) if session in verdicts else ''}"
            for session, at in sessions
        }
        stale = [session for session, stamp in stamps.items() if scanned.get(session, "") != stamp]
        for start in range(0, len(stale), _FEW):
            chunk = stale[start : start + _FEW]
            loaded = _load(chunk, id, observations, shared=len(stale) == len(stamps)) if names or told else ()
            found = [each for session in loaded for each in find_occasions(session, shelf, assigned)]
            _store({session: stamps[session] for session in chunk}, found)


def _rulings() -> tuple[dict[str, list[str]], dict[str, list[object]]]:
    """The files that each message is about where the user has said so, and all that they said of each session."""
    assigned: dict[str, list[str]] = {}
    verdicts: dict[str, list[object]] = defaultdict(list)
    for each in Assignment.objects.order_by("turn_uuid"):
        assigned[each.turn_uuid] = each.paths
        verdicts[each.session_id].append((each.turn_uuid, each.paths))
    for label in Label.objects.order_by("uuid"):
        verdicts[label.session_id].append((label.uuid, label.kind))
        if label.kind not in (MessageKind.CORRECTION, MessageKind.TEACHING):
            assigned[label.uuid] = []
    return assigned, verdicts


def _load(ids: list[str], project: int, observations: Observations, *, shared: bool) -> Iterable[SessionData]:
    if not (shared and project in observations.changed and observations.holds(project)):
        return stream_sessions(Session.objects.filter(id__in=ids))
    wanted = set(ids)
    return (session for session in observations.sessions([project]) if session.id in wanted)


def _store(stamps: dict[str, str], found: list[tuple[str, Occasion]]) -> None:
    with transaction.atomic():
        for model in (StoredOccasion, ScannedSession):
            model.objects.filter(session_id__in=stamps).delete()
        rows = ({"path": path, **{name: getattr(occasion, name) for name in _STORED}} for path, occasion in found)
        StoredOccasion.objects.bulk_create(StoredOccasion(**row) for row in rows)
        ScannedSession.objects.bulk_create(ScannedSession(session_id=id, stamp=stamp) for id, stamp in stamps.items())


def load_occasions(path: str) -> list[Occasion]:
    """Oldest first: the latest success of each command, and the newest of every other sign."""
    stored = StoredOccasion.objects.filter(path=path, session__project__excluded=False)
    successes = stored.filter(sign=Sign.WORKS).values_list("before").annotate(Max("at"))
    age = Window(RowNumber(), partition_by="sign", order_by=("-at", "-id"))
    newest = stored.exclude(sign=Sign.WORKS).annotate(age=age).filter(age__lte=_NEWEST)
    lessons = dict(Assignment.objects.exclude(lesson="").values_list("turn_uuid", "lesson"))
    occasions = [Occasion(**row, lesson=lessons.get(row["turn_uuid"], "")) for row in newest.values(*_STORED)]
    occasions += [Occasion(Sign.WORKS, "", "", at, before=command) for command, at in successes]
    return sorted(occasions, key=lambda each: (each.at, each.turn_uuid))
