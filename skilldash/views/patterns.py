from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from detection.candidates.catalogue import decode_pattern
from detection.candidates.promotion import promote_pattern, promote_turn
from detection.models import StoredPattern
from ingest import clock
from skilldash.candidates.browsing import browse
from skilldash.candidates.evidence import evidence_context
from skilldash.web.requests import Request


@require_safe
def patterns(request: Request) -> HttpResponse:
    return render(request, "patterns/list.html", browse(request.GET))


@require_safe
def pattern(request: Request, id: str) -> HttpResponse:
    row = get_object_or_404(StoredPattern.objects.select_related("project", "proposal"), id=id)
    found = decode_pattern(row.data)
    holders = StoredPattern.objects.filter(key=found.merged_into, project=row.project).exclude(id=id)
    holder = holders.first() if found.merged_into else None
    return render(request, "patterns/pattern.html", {"row": row, "holder": holder, **evidence_context(found)})


@require_POST
def make_candidate(request: Request, id: str) -> HttpResponse:
    row = get_object_or_404(StoredPattern, id=id)
    return redirect("proposal", promote_pattern(row, clock.now()).id)


@require_POST
def make_candidate_of_turn(request: Request, uuid: str) -> HttpResponse:
    return redirect("proposal", promote_turn(uuid, clock.now()).id)


urlpatterns = [
    path("patterns/", patterns, name="patterns"),
    path("patterns/<id>/", pattern, name="pattern"),
    path("patterns/<id>/candidate/", make_candidate, name="pattern-candidate"),
    path("turns/<uuid>/candidate/", make_candidate_of_turn, name="turn-candidate"),
]
