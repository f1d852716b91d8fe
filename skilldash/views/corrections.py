"""Assigning a message to a skill, detaching it, and joining several into one lesson."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from ingest import clock
from ingest.installed.item import item_id
from skilldash.library import assigning
from skilldash.library.catalogue import find_item, load_items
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
    messages.success(request, "Saved what this message is about.")
    return redirect("correction", uuid)


@require_POST
def detach(request: Request, uuid: str, id: str) -> HttpResponse:
    turn = assigning.find_correction(uuid)
    assigning.assign(turn, [each for each in assigning.assigned_paths(turn) if item_id(each) != id], clock.now())
    messages.success(request, "Detached the correction. Its session's page can assign it again.")
    return go_back(request)


@require_POST
def join(request: Request, id: str) -> HttpResponse:
    turns = [assigning.find_correction(uuid) for uuid in dict.fromkeys(request.POST.getlist("turn"))]
    assigning.join(turns, find_item(load_items(), id), clock.now())
    messages.success(request, f"These {len(turns)} messages now count as one lesson.")
    return go_back(request)


@require_POST
def separate(request: Request, uuid: str) -> HttpResponse:
    assigning.separate(assigning.find_correction(uuid), clock.now())
    messages.success(request, "The message now goes by its own words.")
    return go_back(request)


urlpatterns = [
    path("library/<id>/join/", join, name="correction-join"),
    path("library/corrections/<uuid>/separate/", separate, name="correction-separate"),
    path("library/corrections/<uuid>/", correction, name="correction"),
    path("library/corrections/<uuid>/assign/", assign, name="correction-assign"),
    path("library/corrections/<uuid>/detach/<id>/", detach, name="correction-detach"),
]
