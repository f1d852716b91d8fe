from urllib.parse import quote

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, re_path, reverse
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from ingest import clock
from ingest.analysis.anomalies import find_anomalies
from ingest.analysis.labels import relabel
from ingest.history import load_sessions
from ingest.models import Session, Turn
from ingest.search import parse_query
from ingest.vocabulary import MessageKind
from skilldash.sessions.filters import Filters
from skilldash.sessions.listing import agent_label, duration_of, session_rows, title_of
from skilldash.sessions.results import call_results
from skilldash.sessions.timeline import timeline
from skilldash.web.requests import Request
from skilldash.web.toasts import offer_undo

_PAGE = 40


@require_safe
def sessions(request: Request) -> HttpResponse:
    filters = Filters(request.GET)
    page = Paginator(filters.session_ids(), _PAGE).get_page(request.GET.get("page"))
    context = {
        "filters": filters,
        "filtered": filters.query or filters.chosen,
        "page": page,
        "rows": session_rows(list(page), filters.terms, filters.query),
    }
    return render(request, "sessions/list.html", context)


@require_safe
@vary_on_headers("HX-Target")
def session(request: Request, id: str) -> HttpResponse:
    chosen = Session.objects.filter(id=id, project__excluded=False)
    found = get_object_or_404(chosen.select_related("project"))
    entries = timeline(load_sessions(chosen)[0], parse_query(request.GET.get("q", "")))
    opened = next((entry for entry in entries if str(entry.number) == request.GET.get("calls")), None)
    if opened and request.htmx.target == f"calls-{opened.number}":
        return render(request, "sessions/_calls.html", {"entry": opened})
    first = next((entry.turn for entry in entries if entry.turn.uuid), None)
    relatives = Session.objects.listed().filter(family=found.family or id).exclude(id=id)
    context = {
        "session": found,
        "summary": found.summary,
        "call_results": call_results(found.summary.get("successIndicators", {})),
        "title": title_of(found, first.command if first else "", first.text if first else ""),
        "agent": agent_label(found),
        "duration": duration_of(found),
        "anomalies": find_anomalies(chosen, clock.now()).get(id, []),
        "relatives": relatives.order_by("started_at").values("id", "started_at"),
        "entries": entries,
        "opened": opened,
        "kinds": list(MessageKind),
    }
    return render(request, "sessions/session.html", context)


@require_safe
def turn(request: Request, uuid: str) -> HttpResponse:
    found = get_object_or_404(Turn, uuid=uuid, session__project__excluded=False)
    return redirect(reverse("session", args=[found.session_id], fragment=f"turn-{quote(uuid)}"))


@require_POST
def set_kind(request: Request, uuid: str) -> HttpResponse:
    kind = request.POST.get("kind", request.GET.get("kind", ""))
    previous = relabel(uuid, kind)
    confirmation = f"Labelled as {kind.replace('-', ' ')}." if kind else "The message is labelled automatically again."
    offer_undo(request, confirmation, reverse("relabel", args=[uuid], query={"kind": previous}))
    return redirect("turn", uuid)


# An imported id can hold any character.
urlpatterns = [
    path("sessions/", sessions, name="sessions"),
    re_path(r"^sessions/(?P<id>[\s\S]+)/$", session, name="session"),
    path("turns/<str:uuid>/kind/", set_kind, name="relabel"),
    re_path(r"^turns/(?P<uuid>[^/]*)/$", turn, name="turn"),
]
