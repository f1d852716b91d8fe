from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from detection.candidates.catalogue import decode_pattern
from detection.candidates.promotion import promote_pattern, promote_turn
from detection.models import Proposal, StoredPattern
from ingest import clock
from ingest.config import load_config
from skilldash.candidates.browsing import browse
from skilldash.candidates.evidence import evidence_context
from skilldash.web.requests import Request


@require_safe
def patterns(request: Request) -> HttpResponse:
    return render(request, "patterns/list.html", browse(request.GET) | {"config": load_config()})


@require_safe
def pattern(request: Request, id: str) -> HttpResponse:
    row = get_object_or_404(StoredPattern.objects.select_related("project", "proposal"), id=id)
    found = decode_pattern(row.data)
    holders = StoredPattern.objects.filter(key=found.merged_into, project=row.project).exclude(id=id)
    holder = holders.first() if found.merged_into else None
    context = {"row": row, "holder": holder, "config": load_config(), **evidence_context(found)}
    return render(request, "patterns/pattern.html", context)


@require_POST
def make_candidate(request: Request, id: str) -> HttpResponse:
    row = get_object_or_404(StoredPattern, id=id)
    choice = request.POST.get("as", "")
    proposal = promote_pattern(row, clock.now(), choice if choice in (Proposal.Home.RULE, Proposal.Home.SKILL) else "")
    return redirect("rewrite-preview" if choice == "ask" else "proposal", proposal.id)


@require_POST
def make_candidate_of_turn(request: Request, uuid: str) -> HttpResponse:
    return redirect("proposal", promote_turn(uuid, clock.now()).id)


urlpatterns = [
    path("patterns/", patterns, name="patterns"),
    path("patterns/<id>/", pattern, name="pattern"),
    path("patterns/<id>/candidate/", make_candidate, name="pattern-candidate"),
    path("turns/<uuid>/candidate/", make_candidate_of_turn, name="turn-candidate"),
]
