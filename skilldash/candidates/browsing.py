"""The rows of the Patterns page."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Case, Count, Expression, F, Q, QuerySet, When

from detection.models import StoredPattern
from detection.patterns import Kind
from ingest.models import Project

_PAGE = 40
_Status = StoredPattern.Status
_REPEATING = (_Status.CANDIDATE, _Status.HELD)
# Variants of the best candidate score almost as it does, and would fill the first page.
_STATUS_FIRST = (When(status=_Status.CANDIDATE, then=1e6), When(status=_Status.MERGED, then=-1e6))
_ORDERS: dict[str, tuple[str, F | Expression]] = {
    "usefulness": ("Most useful", F("usefulness") + Case(*_STATUS_FIRST, default=0.0)),
    "sessions": ("Most sessions", F("sessions")),
    "confidence": ("Surest to recur", F("confidence")),
    "recent": ("Last seen", F("last_seen")),
}
# Every row is sorted with the columns that are selected, and these are the wide ones.
_UNSHOWN = tuple(
    f"proposal__{name}"
    for name in ("details", "draft", "edited", "summary", "session_ids", "turn_uuids", "fingerprints")
)
_KINDS = {
    Kind.REQUEST: "Requests",
    Kind.ROUTINE: "Routines",
    Kind.RECOVERY: "Recoveries",
    Kind.RULE: "Rules",
    Kind.FILE_GROUP: "File groups",
    Kind.COMMAND: "Single commands",
    Kind.FILE: "Single files",
    Kind.TOOL: "Single tools",
    Kind.APPROACH: "Problem-solving approaches",
}


def browse(asked: Mapping[str, Any]) -> dict[str, Any]:
    """Without a status or a search, only what repeats and stands by itself: the rest is many times as much."""
    rows = narrowed(StoredPattern.objects.all(), asked)
    counts = dict(rows.values_list("status").annotate(Count("id")))
    status = asked.get("status") or ("all" if asked.get("q") or asked.get("kind") else "repeating")
    if status != "all":
        rows = rows.filter(status__in=_REPEATING if status == "repeating" else [status])
    _, order = _ORDERS.get(asked.get("order", ""), _ORDERS["usefulness"])
    rows = rows.select_related("project", "proposal").defer("data", *_UNSHOWN)
    return {
        "page": Paginator(rows.order_by(order.desc(), "-sessions", "id"), _PAGE).get_page(asked.get("page")),
        "asked": asked,
        "total": sum(counts.values()),
        "status": status,
        "tabs": [
            ("repeating", "What repeats", sum(counts.get(each, 0) for each in _REPEATING)),
            *((value, label, counts.get(value, 0)) for value, label in _Status.choices),
            ("all", "All", sum(counts.values())),
        ],
        "kinds": _KINDS,
        "orders": {key: label for key, (label, _) in _ORDERS.items()},
        "projects": Project.objects.filter(id__in=StoredPattern.objects.values("project_id")).order_by("name", "id"),
        "filtered": any(asked.get(name) for name in ("q", "kind", "project", "status")),
    }


def narrowed(rows: QuerySet[StoredPattern], asked: Mapping[str, Any]) -> QuerySet[StoredPattern]:
    for word in asked.get("q", "").split()[:10]:
        rows = rows.filter(Q(title__icontains=word) | Q(sample__icontains=word))
    if kind := asked.get("kind"):
        rows = rows.filter(kind__in=kind.split(","))
    if (project := asked.get("project", "")).isdecimal():
        rows = rows.filter(project_id=int(project[:18]))
    elif project:
        rows = rows.filter(project=None)
    return rows
