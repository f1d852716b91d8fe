"""Sessions and messages in the shapes that the commands print as JSON."""

from typing import Any

from django.db.models import QuerySet

from ingest.analysis.anomalies import find_anomalies
from ingest.errors import UserError
from ingest.models import Label, Session, Turn
from ingest.vocabulary import TYPED, Arrival

Described = dict[str, Any]


def find_session(prefix: str) -> QuerySet[Session]:
    """By its id, or by a start of it that no other shares."""
    listed = Session.objects.listed()
    if (exact := listed.filter(id=prefix)).exists():
        return exact
    matching = listed.filter(id__startswith=prefix)
    count = matching.count()
    if not count:
        raise UserError(f"There is no session {prefix}; `skilldash sessions` lists them.")
    if count > 1:
        raise UserError(f"{count} sessions begin with {prefix}; give more of the id.")
    return matching


def describe_sessions(sessions: QuerySet[Session], now: int) -> list[Described]:
    """Newest first. One that is being read for the first time has no summary yet, and is left out."""
    anomalies = find_anomalies(sessions, now)
    return [
        {
            "sessionId": session.id,
            "project": session.project.path,
            "client": session.client,
            "title": session.title,
            "startTime": session.started_at,
            "endTime": session.ended_at,
            "source": session.source,
            "reason": session.reason,
            "model": session.model or None,
            "headless": session.headless,
            "family": session.family,
            "tier": session.tier,
            "primaryIntent": session.intent or None,
            "workflowType": session.workflow or None,
            "outcome": session.outcome or None,
            **session.summary,
            "tokens": {
                "input": session.input_tokens,
                "output": session.output_tokens,
                "cacheRead": session.cache_read_tokens,
                "cacheWrite": session.cache_write_tokens,
            },
            "anomalies": anomalies.get(session.id, []),
        }
        for session in sessions.exclude(tier="").select_related("project").order_by("-started_at", "id")
    ]


def describe_messages(kind: str = "") -> list[Described]:
    """Oldest first. A slash command counts when it has arguments."""
    turns = Turn.objects.filter(session__in=Session.objects.listed(), arrival__in=TYPED)
    turns = turns.exclude(arrival=Arrival.COMMAND, text="")
    relabelled = set(Label.objects.values_list("uuid", flat=True))
    return [
        {
            "uuid": turn.uuid,
            "sessionId": turn.session_id,
            "timestamp": turn.at,
            "text": turn.text,
            "kind": turn.kind,
            "relabelled": turn.uuid in relabelled,
            "arrival": turn.arrival,
            "command": turn.command or None,
            "automated": turn.automated,
            "intent": turn.intent or None,
            "before": turn.before or None,
            "after": turn.after or None,
            "activeSkills": turn.active_skills,
        }
        for turn in (turns.filter(kind=kind) if kind else turns).order_by("at", "session_id", "position")
    ]
