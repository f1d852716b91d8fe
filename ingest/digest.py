"""Working out what follows from newly stored records. A session stays stale until all of it is stored."""

import time
from collections.abc import Iterator

from django.db import connection, transaction

from ingest.activations import find_activations
from ingest.agent_runs import find_agent_runs
from ingest.analysis.lifecycle import cleared_folders, mark_cleared
from ingest.analysis.phases import uses_gsd
from ingest.analysis.sessions import analyse_apart
from ingest.forks import settle_forks
from ingest.history import load_sessions
from ingest.models import Activation, AgentRun, Session
from ingest.projects import fold_subfolders, follow_clues
from ingest.setbacks import store_setbacks
from ingest.tallies import store_tallies
from ingest.timeline import SessionData
from ingest.vocabulary import Origin

_CHUNK = 50

_TIMES = """
    SELECT at, at AS ended_at FROM ingest_turn WHERE session_id = s.id
    UNION ALL SELECT at, max(at, ended_at) FROM ingest_call WHERE session_id = s.id
    UNION ALL SELECT at, at FROM ingest_reply WHERE session_id = s.id
    UNION ALL SELECT at, at FROM ingest_event WHERE session_id = s.id"""
_TOTALS = f"""
    UPDATE ingest_session AS s SET
        family = coalesce(nullif(family, ''), id),
        (started_at, ended_at) = (
            SELECT coalesce(min(nullif(at, 0)), nullif(s.started_at, 0), s.opened_at),
                   coalesce(max(ended_at), nullif(s.ended_at, 0), s.opened_at)
            FROM ({_TIMES})
            WHERE s.origin != '{Origin.IMPORT}' OR json_extract(s.summary, '$.imported') IS NULL -- It states its own.
        ),
        headless = coalesce((SELECT min(automated) FROM ingest_turn WHERE session_id = s.id), 0),
        model = coalesce((
            SELECT model FROM ingest_reply WHERE session_id = s.id AND agent = ''
            GROUP BY model ORDER BY count(*) DESC, model LIMIT 1
        ), model),
        (input_tokens, output_tokens, cache_read_tokens, cache_write_tokens) = (
            SELECT total(input_tokens), total(output_tokens), total(cache_read_tokens), total(cache_write_tokens)
            FROM ingest_reply WHERE session_id = s.id AND agent = ''
        )
    WHERE id = %s"""


def digest() -> Iterator[tuple[int, int]]:
    """Bring every stale session up to date, yielding how many are done, and of how many."""
    follow_clues()
    fold_subfolders()
    settle_forks()
    stale = list(Session.objects.filter(stale=True).values_list("id", flat=True))
    chunks = [stale[start : start + _CHUNK] for start in range(0, len(stale), _CHUNK)]
    for chunk in chunks:  # All first, since a session's analysis can ask when the others began.
        _add_up(chunk)
    for done, chunk in enumerate(chunks, 1):
        _analyse(chunk)
        if done == len(chunks):  # While some are still stale, so that a kill cannot skip it.
            mark_cleared(cleared_folders())
        _mark_fresh(chunk)
        yield min(done * _CHUNK, len(stale)), len(stale)


def digest_early(ids: set[str]) -> list[str]:
    """Get ahead while helper processes are still reading, and return the sessions done.

    Forks must wait until all their files are in, and a GSD project until its newest session is known. Whatever is read
    later makes a session stale again.
    """
    alone = dict(Session.objects.filter(id__in=ids, holder=None, forked_from="").values_list("id", "project__path"))
    with_gsd = set(filter(uses_gsd, set(alone.values())))
    ready = [session for session, project in alone.items() if project not in with_gsd]
    _add_up(ready)
    _analyse(ready)
    _mark_fresh(ready)
    return ready


def _add_up(ids: list[str]) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(_TOTALS, [(session,) for session in ids])
        store_tallies(ids)


def _analyse(ids: list[str]) -> None:
    sessions = load_sessions(Session.objects.filter(id__in=ids))
    _store_usage(sessions)
    analyse_apart(sessions)
    store_setbacks(sessions)


def _mark_fresh(ids: list[str]) -> None:
    Session.objects.filter(id__in=ids).update(stale=False, digested_at=time.time_ns())


def _store_usage(sessions: list[SessionData]) -> None:
    activations = []
    for session in sessions:
        found = find_activations(session)
        for turn in session.turns:
            turn.skills = list(dict.fromkeys(each.skill for each in found if each.turn_uuid == turn.uuid))
        activations += found
    runs = [run for session in sessions for run in find_agent_runs(session)]
    ids = [session.id for session in sessions]
    with transaction.atomic():
        Activation.objects.filter(session_id__in=ids).delete()
        AgentRun.objects.filter(session_id__in=ids).delete()
        Activation.objects.bulk_create(activations)
        AgentRun.objects.bulk_create(runs)
