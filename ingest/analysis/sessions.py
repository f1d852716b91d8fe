"""Working out and storing the analysed fields of sessions and their turns."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django.db import connection, transaction

from ingest.analysis.intent import intent_hits, leading_intent
from ingest.analysis.lifecycle import UNKNOWN, end_reason, mark_cleared, start_source
from ingest.analysis.messages import classify_messages
from ingest.analysis.outcomes import overall_outcome, turn_outcome
from ingest.analysis.phases import mark_phases, stated_phase, uses_gsd
from ingest.analysis.summary import domains_of, summarise
from ingest.analysis.tiers import tier_of
from ingest.analysis.workflows import session_workflow, turn_workflow
from ingest.models import Label, Session
from ingest.timeline import SessionData
from ingest.vocabulary import Intent, Origin

_IMPORTED_KEYS = ("imported", "durationMinutes", "metrics", "topCommands", "topFiles", "topTools", "activeSkills")
# A label given while its session was being analysed still wins.
_STORE_TURN = """
    UPDATE ingest_turn SET kind = coalesce((SELECT kind FROM ingest_label WHERE uuid = ingest_turn.uuid), %s),
        intent = %s, workflow = %s, outcome = %s, phase = %s,
        "before" = %s, "after" = %s, active_skills = %s
    WHERE uuid = %s"""
# An import states its own source and reason, where it knows them.
_STORE_SESSION = f"""
    UPDATE ingest_session SET tier = %s, intent = %s, workflow = %s, outcome = %s, summary = %s,
        source = coalesce(nullif(hook_source, ''), iif(origin = '{Origin.IMPORT}', nullif(source, ''), NULL), %s),
        reason = coalesce(nullif(hook_reason, ''), iif(origin = '{Origin.IMPORT}', nullif(reason, ''), NULL), %s)
    WHERE id = %s"""


def analyse(sessions: list[SessionData]) -> None:
    analyse_apart(sessions)
    mark_cleared({session.cwd for session in sessions})


def analyse_apart(sessions: list[SessionData]) -> None:
    """Without telling which sessions a `/clear` ended, for which all of a folder must have been analysed."""
    labels = dict(Label.objects.values_list("uuid", "kind"))
    with_gsd = {path for path in {session.project_path for session in sessions} if uses_gsd(path)}
    for session in sessions:
        analyse_session(session, labels, _stated_phase(session) if session.project_path in with_gsd else ("", ""))
    turns = [
        (t.kind, t.intent, t.workflow, t.outcome, t.phase, t.before, t.after, _json(t.active_skills), t.uuid)
        for session in sessions
        for t in session.turns
        if t.uuid
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(_STORE_TURN, turns)
        cursor.executemany(_STORE_SESSION, [_session_row(session) for session in sessions])


def analyse_session(session: SessionData, labels: Mapping[str, str], stated: tuple[str, str]) -> None:
    """Fill in the analysed fields of a session and its turns."""
    hits: list[Intent] = []
    for turn in session.turns:
        own = intent_hits(turn.text) if turn.typed else []
        hits += own
        turn.intent = leading_intent(own)
        turn.outcome, turn.workflow = turn_outcome(turn), turn_workflow(turn)
    if session.origin == Origin.IMPORT:  # It states its corrections, and has no messages to judge them by.
        for turn in session.turns:
            turn.kind = labels.get(turn.uuid, turn.kind)
    else:
        classify_messages(session, labels)
    session.intent = leading_intent(hits)
    session.workflow = session_workflow(session.turns, session.intent)
    session.outcome = overall_outcome(session.turns)
    summary = dict(summarise(session, mark_phases(session.turns, stated)))
    if session.origin == Origin.IMPORT and session.summary.get("imported"):
        _keep_imported(session, summary)
    else:
        session.summary, session.tier = summary, tier_of(summary)


def _keep_imported(session: SessionData, summary: dict[str, Any]) -> None:
    stated = {key: session.summary[key] for key in _IMPORTED_KEYS if key in session.summary}
    session.summary = merged = summary | stated
    merged["metrics"] = summary["metrics"] | merged["metrics"]
    merged["problemDomains"] = domains_of(merged["topFiles"])
    merged["successIndicators"] |= {
        "toolCalls": merged["metrics"]["toolCalls"],
        "durationMinutes": merged["durationMinutes"],
    }
    session.tier = session.tier or tier_of(merged)


def _stated_phase(session: SessionData) -> tuple[str, str]:
    later = Session.objects.filter(project_id=session.project_id, started_at__gt=session.started_at)
    return stated_phase(session.project_path, session.ended_at, newest=not later.exists())


def _session_row(session: SessionData) -> tuple[str, ...]:
    told = session.origin != Origin.IMPORT
    return (
        session.tier,
        session.intent,
        session.workflow,
        session.outcome,
        _json(session.summary),
        start_source(session) if told else UNKNOWN,
        end_reason(session) if told else UNKNOWN,
        session.id,
    )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
