"""A proposal's page, and the decisions made on it."""

import io

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from detection.models import Proposal
from ingest import clock
from skilldash.failures import EXPECTED, explain
from skilldash.review import decisions, downloads, homes
from skilldash.review.choices import Choices, posted_choices, save_choices
from skilldash.review.inbox import place_of
from skilldash.review.planners import plan_for, revised
from skilldash.review.presenting import present
from skilldash.views.inbox import offer_restore
from skilldash.web.requests import Request
from skilldash.web.toasts import offer_undo


@require_safe
def proposal_page(request: Request, id: str) -> HttpResponse:
    return render(request, *present(_load(id), clock.now()))


@require_POST
def save(request: Request, id: str) -> HttpResponse:
    proposal = _load(id)
    save_choices(proposal, _choices(request, proposal))
    return redirect("proposal", id)


@require_POST
def save_and_rewrite(request: Request, id: str) -> HttpResponse:
    """Claude is given the text as it stands in the editor."""
    save(request, id)
    return redirect("rewrite-preview", id)


@require_POST
def reset(request: Request, id: str) -> HttpResponse:
    proposal = _load(id)
    save_choices(proposal, revised(proposal, Choices(proposal.draft)))
    return redirect("proposal", id)


@require_POST
def move(request: Request, id: str, home: str) -> HttpResponse:
    proposal = _load(id)
    if proposal.home != home:  # After a first click, the form is that of the home it has left.
        save_choices(proposal, _choices(request, proposal))
    try:
        homes.move(proposal, home)
    except EXPECTED as error:
        messages.error(request, explain(error))
    return redirect("proposal", id)


@require_POST
def accept(request: Request, id: str) -> HttpResponse:
    proposal, form = _load(id), request.POST
    shown = decisions.Shown(
        form.get("text_hash", ""),
        form.get("file_hash", ""),
        form.get("folder_shown", ""),
        form.getlist("warnings_shown"),
    )
    try:
        change = decisions.accept(proposal, _choices(request, proposal), clock.now(), shown)
    except EXPECTED as error:
        messages.error(request, explain(error))  # On a fresh page, which shows what stands in the way.
    else:
        offer_undo(request, f"Accepted {proposal.name}.", reverse("undo", args=[change.id]))
    return redirect("proposal", id)


@require_POST
def defer(request: Request, id: str) -> HttpResponse:
    proposal = _load(id)
    save_choices(proposal, _choices(request, proposal))
    if decisions.defer([id], clock.now()):
        offer_restore(request, "Deferred", [id])
    return _onward(proposal)


@require_POST
def dismiss(request: Request, id: str) -> HttpResponse:
    proposal = _load(id)
    save_choices(proposal, _choices(request, proposal))
    if decisions.dismiss([id], clock.now(), request.POST.get("reason", "")):
        offer_restore(request, "Dismissed", [id])
    return _onward(proposal)


@require_POST
def download(request: Request, id: str) -> FileResponse:
    proposal = _load(id)
    name, content = downloads.download(plan_for(proposal, _choices(request, proposal), clock.now()))
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def _load(id: str) -> Proposal:
    return get_object_or_404(Proposal.objects.select_related("project"), id=id)


def _choices(request: Request, proposal: Proposal) -> Choices:
    return revised(proposal, posted_choices(proposal, dict(request.POST.lists())))


def _onward(proposal: Proposal) -> HttpResponse:
    onward = place_of(proposal).onward
    return redirect("proposal", onward) if onward else redirect("inbox")


urlpatterns = [
    path("proposals/<id>/", proposal_page, name="proposal"),
    path("proposals/<id>/save/", save, name="proposal-save"),
    path("proposals/<id>/save-and-rewrite/", save_and_rewrite, name="proposal-rewrite"),
    path("proposals/<id>/reset/", reset, name="proposal-reset"),
    path("proposals/<id>/as/<home>/", move, name="proposal-move"),
    path("proposals/<id>/accept/", accept, name="proposal-accept"),
    path("proposals/<id>/defer/", defer, name="proposal-defer"),
    path("proposals/<id>/dismiss/", dismiss, name="proposal-dismiss"),
    path("proposals/<id>/download/", download, name="proposal-download"),
]
