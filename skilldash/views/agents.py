"""The user's agents, and which skills are used together."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from detection.composition.proposals import draft_anyway
from ingest import clock
from ingest.config import load_config
from ingest.lock import ingest_lock
from skilldash.library.catalogue import load_items
from skilldash.library.roster import roster
from skilldash.library.together import find_group, together
from skilldash.web.requests import Request


@require_safe
def agents(request: Request) -> HttpResponse:
    config, items = load_config(), load_items()
    view = together(items, request.GET.get("project", ""), config)
    return render(request, "agents/agents.html", {"roster": roster(items), "view": view, "config": config})


@require_POST
def draft(request: Request) -> HttpResponse:
    form = request.POST
    with ingest_lock():
        place, group = find_group(load_items(), form.get("project", ""), form.getlist("skill"), load_config())
        proposal = draft_anyway(place, group, clock.now())
    return redirect("proposal", proposal.id)


urlpatterns = [path("agents/", agents, name="agents"), path("agents/draft/", draft, name="agents-draft")]
