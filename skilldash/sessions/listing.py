"""The rows of the session list."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import OuterRef, Subquery, TextField, Value
from django.db.models.functions import Concat, Substr

from ingest import search
from ingest.clients import client_name
from ingest.models import Session, Turn
from ingest.vocabulary import CLAUDE_CODE, Origin
from skilldash.sessions.hits import Hit, best_hits

_TITLE = 110


@dataclass
class Row:
    session: Session
    title: str
    hits: list[Hit] = field(default_factory=list)

    @property
    def duration(self) -> int:
        return duration_of(self.session)

    @property
    def agent(self) -> str:
        return client_name(self.session.client)


def session_rows(ids: Sequence[str], terms: Sequence[search.Term], query: str = "") -> list[Row]:
    first = Turn.objects.filter(session=OuterRef("pk")).order_by("at", "position")
    opening = first.values(words=Concat("command", Value("\n"), Substr("text", 1, 300), output_field=TextField()))
    sessions = Session.objects.filter(id__in=ids).select_related("project").defer("offered_skills")
    rows = {}
    for session in sessions.annotate(opening=Subquery(opening[:1])):
        command, _, text = (getattr(session, "opening", None) or "").partition("\n")
        rows[session.id] = Row(session, title_of(session, command, text))
    for id, texts in search.searched_texts(list(rows)).items() if terms else ():
        rows[id].hits = best_hits(texts, terms, query)
    return [rows[session] for session in ids if session in rows]


def title_of(session: Session, command: str, text: str) -> str:
    """The client's title, or else the first message."""
    title = " ".join((session.title or (f"/{command} {text}" if command else text)).split())
    if not title:
        return "Imported session" if session.origin == Origin.IMPORT else "Session without messages"
    return title if len(title) <= _TITLE else f"{title[: _TITLE - 1].rstrip()}…"


def agent_label(session: Session) -> str:
    """Empty for someone who uses only Claude Code."""
    alone = session.client == CLAUDE_CODE and not Session.objects.listed().exclude(client=CLAUDE_CODE).exists()
    return "" if alone else client_name(session.client)


def duration_of(session: Session) -> int:
    return max(0, session.ended_at - session.started_at)
