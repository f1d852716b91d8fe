"""Assigning a correction to a skill, and detaching it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from ingest import clock
from ingest.installed.item import item_id
from skilldash.library import assigning
from skilldash.web.requests import Request, go_back


@require_safe
def correction(request: Request, uuid: str) -> HttpResponse:
    turn = assigning.find_correction(uuid)
    paths = assigning.assigned_paths(turn)
    choices = [(item, str(item.path) in paths) for item in assigning.assignable(turn)]
    return render(
        request, "library/correction.html", {"turn": turn, "choices": sorted(choices, key=lambda c: not c[1])}
    )


@require_POST
def assign(request: Request, uuid: str) -> HttpResponse:
    turn, ids = assigning.find_correction(uuid), request.POST.getlist("item")
    chosen = [str(item.path) for item in assigning.assignable(turn) if item.id in ids]
    assigning.assign(turn, None if "automatic" in request.POST else chosen, clock.now())
    messages.success(request, "Saved what this correction is about.")
    return redirect("correction", uuid)


@require_POST
def detach(request: Request, uuid: str, id: str) -> HttpResponse:
    turn = assigning.find_correction(uuid)
    assigning.assign(turn, [each for each in assigning.assigned_paths(turn) if item_id(each) != id], clock.now())
    messages.success(request, "Detached the correction. Its session's page can assign it again.")
    return go_back(request)


urlpatterns = [
    path("library/corrections/<uuid>/", correction, name="correction"),
    path("library/corrections/<uuid>/assign/", assign, name="correction-assign"),
    path("library/corrections/<uuid>/detach/<id>/", detach, name="correction-detach"),
]
