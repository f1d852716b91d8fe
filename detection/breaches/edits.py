"""Edits of files that a rule says to leave alone."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from django.db.models import OuterRef, QuerySet, Subquery

from detection.breaches.breach import Breach
from detection.guards.passages import Passage
from detection.guards.wording import SPAN, holds_everywhere
from ingest.models import Call, Session, Turn
from ingest.text.sentences import sentences
from ingest.vocabulary import Outcome, Tool

_BY_HAND = r"(?: (?:manually|directly|by hand|yourself))?"
_HANDS_OFF = re.compile(
    rf"(?i)\W*(?:\w+: )?(?:never|do not|don'?t){_BY_HAND} (?:hand-)?(?:edit|modify|change|touch)"
    r"(?: (?:the |any )?(?:\w+ )?(?:files?|anything|code))?(?: in| under)? "
    rf"(?P<paths>`[^`]+`(?:(?:,|,? or|,? and) `[^`]+`)*){_BY_HAND}(?:\.?$|[:;] | [-–—(])"
)


def forbidden_edits(rule: Passage, sessions: QuerySet[Session]) -> Iterator[Breach]:
    """A file that the user names in the turn is one that they have asked about."""
    if not (paths := _protected(rule)):
        return
    turns = Turn.objects.filter(session=OuterRef("session"), agent="", at__lte=OuterRef("at"))
    latest = turns.order_by("-at", "-position")[:1]
    edits = Call.objects.filter(session__in=sessions, tool__in=(Tool.EDIT, Tool.WRITE), outcome=Outcome.OK)
    edits = edits.annotate(turn_uuid=Subquery(latest.values("uuid")), request=Subquery(latest.values("text")))
    for path in paths:
        likely = edits.filter(target__contains=max(re.split(r"\*+/?", path), key=len))
        rows = likely.values_list("at", "session_id", "turn_uuid", "session__family", "target", "request")
        for at, session_id, uuid, family, target, request in rows:
            is_protected = any(fnmatchcase(f"/{target}", f"*/{path}{below}") for below in ("", "/*"))
            if is_protected and PurePosixPath(target).name not in (request or ""):
                yield Breach(at, session_id, uuid or "", family, target)


def _protected(rule: Passage) -> list[str]:
    found = filter(None, map(_HANDS_OFF.match, sentences(rule.text)))
    paths = [path.removeprefix("./").strip("/") for each in found for path in SPAN.findall(each["paths"])]
    return [path for path in paths if path.strip("*/")] if paths and holds_everywhere(rule) else []
