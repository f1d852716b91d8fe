"""The user's own verdict on what kind of message they typed."""

from django.db import transaction

from ingest.analysis.sessions import analyse
from ingest.errors import UserError
from ingest.history import load_sessions
from ingest.models import Label, Session, Turn
from ingest.vocabulary import TYPED, MessageKind


def relabel(uuid: str, kind: str) -> str:
    """Give a message a kind that lasts, or with "" hand it back to the classifier. Returns the earlier label."""
    if kind and kind not in list(MessageKind):
        raise UserError(f"A message's kind is one of: {', '.join(MessageKind)}.")
    with transaction.atomic():
        turn = Turn.objects.filter(uuid=uuid, arrival__in=TYPED).first()
        if turn is None:
            raise UserError("There is no such message; it may have been forgotten.")
        previous = Label.objects.filter(uuid=uuid).values_list("kind", flat=True).first()
        if kind:
            Label.objects.update_or_create(uuid=uuid, defaults={"kind": kind, "session_id": turn.session_id})
        else:
            Label.objects.filter(uuid=uuid).delete()
        session = Session.objects.filter(id=turn.session_id)
        analyse(load_sessions(session))
        session.update(stale=True)  # So that the next update sees a change, and refreshes the proposals.
    return previous or ""
