"""How a session began and why it ended, as far as its transcript tells. What a hook reported wins."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection

from ingest import clock
from ingest.models import Session
from ingest.timeline import EventData, SessionData
from ingest.vocabulary import Arrival, EventKind, Origin

UNKNOWN = "unknown"
_CLEAR = "clear"
_CLEARING = ("clear", "reset", "new")
START_SOURCES = ("startup", "resume", "fork", _CLEAR, "compact")
_REASONS = {
    "exit": "prompt_input_exit",
    "quit": "prompt_input_exit",
    "logout": "logout",
    "resume": "resume",
    "branch": "resume",
    **dict.fromkeys(_CLEARING, _CLEAR),
}
_CLEARED_WITHIN = 30 * clock.MINUTE


def start_source(session: SessionData) -> str:
    if session.is_fork:
        return "fork"
    first = session.turns[0] if session.turns else None
    if first and first.arrival == Arrival.PLAN:  # The client clears the context to hand a plan over.
        return _CLEAR
    for event in first.events if first and first.arrival == Arrival.NONE else ():
        if source := _source_shown(event):
            return source
    handed_over = len(session.turns) > 1 and not session.turns[0].replies and session.turns[1].arrival == Arrival.PLAN
    return _CLEAR if handed_over else "startup"


def _source_shown(event: EventData) -> str:
    if event.kind == EventKind.SESSION_START and event.name in START_SOURCES:
        return event.name
    if event.kind == EventKind.COMMAND and event.name in _CLEARING:
        return _CLEAR
    return "compact" if event.kind == EventKind.COMPACTION and not event.agent else ""


def end_reason(session: SessionData) -> str:
    for last in session.turns[-1:]:
        for event in reversed(last.events):
            opened_with = last.arrival == Arrival.NONE and event.name in _CLEARING
            if event.kind == EventKind.COMMAND and event.name in _REASONS and not opened_with:
                return _REASONS[event.name]
    return "other" if session.headless else UNKNOWN


def cleared_folders() -> set[str]:
    return set(Session.objects.filter(source=_CLEAR).values_list("cwd", flat=True))


def mark_cleared(folders: Collection[str]) -> None:
    """`/clear` is recorded in the session that it starts. The one that it ended was the last to be busy there."""
    sessions = Session.objects.filter(cwd__in=folders, origin=Origin.TRANSCRIPT).order_by("ended_at", "id")
    rows = list(sessions.values_list("id", "cwd", "started_at", "ended_at", "source", "reason"))
    endings = defaultdict(list)
    for session, folder, _, ended_at, _, reason in rows:
        endings[folder].append((ended_at, session, reason))
    cleared = []
    for session, folder, started_at, _, source, _ in rows:
        if source == _CLEAR:
            before = bisect_right(endings[folder], started_at, key=lambda ending: ending[0])
            earlier = [ending for ending in endings[folder][max(0, before - 2) : before] if ending[1] != session]
            for ended_at, previous, reason in earlier[-1:]:
                if reason == UNKNOWN and started_at - ended_at <= _CLEARED_WITHIN:
                    cleared.append(previous)
    if cleared:
        Session.objects.filter(id__in=cleared).update(reason=_CLEAR)
