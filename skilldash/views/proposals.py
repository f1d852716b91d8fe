"""A proposal's page, and the decisions made on it. Every button sends the whole form, which is saved first."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from detection.models import Proposal
from ingest import clock
from skilldash.failures import EXPECTED, explain
from skilldash.review import decisions, downloads, joining, moving, set_aside
from skilldash.review.choices import Choices
from skilldash.review.inbox import Filters, filters_in, place_of
from skilldash.review.planners import plan_for
from skilldash.review.presenting import present
from skilldash.review.saving import receive
from skilldash.views.inbox import defer_with_undo, dismiss_with_undo
from skilldash.web.requests import Request
from skilldash.web.toasts import confirm_change, offer_undo
from skilldash.writer.journal import writer_lock


@require_safe
def proposal_page(request: Request, id: str) -> HttpResponse:
    return render(request, *present(_load(id), clock.now(), _filters(request)))


@require_POST
def save(request: Request, id: str) -> HttpResponse:
    """A page that saves itself is answered with the very version that it made, whatever another tab does next."""
    proposal = _load(id)
    if "X-Live" in request.headers:
        _receive(request, proposal)
        return render(request, *present(proposal, clock.now(), _filters(request)))
    with _one_step(request):
        _receive(request, proposal)
    return _to_page(request, id)


@require_POST
def save_and_rewrite(request: Request, id: str) -> HttpResponse:
    """Claude is given the text as it stands in the editor."""
    with _one_step(request):
        _receive(request, _load(id))
        return redirect("rewrite-preview", id)
    return _to_page(request, id)


@require_POST
def reset(request: Request, id: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
        if key := set_aside.discard(proposal, clock.now()):
            offer_undo(request, "Returned to the draft.", reverse("proposal-take-up", args=[id, key]))
    return _to_page(request, id)


@require_POST
def take_up(request: Request, id: str, key: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
        set_aside.bring_back(proposal, key, clock.now())
    return _to_page(request, id)


@require_POST
def move(request: Request, id: str, home: str) -> HttpResponse:
    with _one_step(request):
        if (proposal := _load(id)).home != home:  # After a first click, the form is that of the home it has left.
            _receive(request, proposal)
            moving.move(proposal, home)
    return _to_page(request, id)


@require_POST
def join(request: Request, id: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
        joining.join(proposal, request.POST.get("partner", ""), clock.now())
    return _to_page(request, id)


@require_POST
def separate(request: Request, id: str, other: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
        joining.separate(proposal, other, clock.now())
    return _to_page(request, id)


@require_POST
def add_to_skill(request: Request, id: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
        joining.add_to_skill(proposal, request.POST.get("skill", ""), clock.now())
    return _to_page(request, id)


@require_POST
def accept(request: Request, id: str) -> HttpResponse:
    with _one_step(request):
        choices, shown = _receive(request, proposal := _load(id))
        change = decisions.accept(proposal, choices, clock.now(), shown)
        confirm_change(request, f"Accepted {proposal.name}.", change.id)
    return _to_page(request, id)


@require_POST
def defer(request: Request, id: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
    defer_with_undo(request, [id])
    return _onward(request, proposal)


@require_POST
def dismiss(request: Request, id: str) -> HttpResponse:
    with _one_step(request):
        _receive(request, proposal := _load(id))
    dismiss_with_undo(request, [id], request.POST.get("reason", ""))
    return _onward(request, proposal)


@require_POST
def download(request: Request, id: str) -> FileResponse:
    choices, _ = _receive(request, proposal := _load(id))
    name, content = downloads.download(plan_for(proposal, choices, clock.now()))
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name)


def _load(id: str) -> Proposal:
    return get_object_or_404(Proposal.objects.select_related("project"), id=id)


def _receive(request: Request, proposal: Proposal) -> tuple[Choices, decisions.Shown]:
    return receive(proposal, dict(request.POST.lists()), clock.now())


@contextmanager
def _one_step(request: Request) -> Iterator[None]:
    """No other tab comes in between. A failure is told on a fresh page, which shows what stands in the way."""
    with writer_lock():
        try:
            yield
        except EXPECTED as error:
            messages.error(request, explain(error))


def _filters(request: Request) -> Filters:
    """Those of the inbox from which the user came. The page's form carries them."""
    return filters_in(QueryDict(request.POST["among"]) if "among" in request.POST else request.GET)


def _to_page(request: Request, id: str) -> HttpResponse:
    return redirect(reverse("proposal", args=[id]) + _filters(request).suffix)


def _onward(request: Request, proposal: Proposal) -> HttpResponse:
    onward = place_of(proposal, _filters(request)).onward
    return _to_page(request, onward) if onward else redirect(_filters(request).url)


urlpatterns = [
    path("proposals/<id>/", proposal_page, name="proposal"),
    path("proposals/<id>/save/", save, name="proposal-save"),
    path("proposals/<id>/save-and-rewrite/", save_and_rewrite, name="proposal-rewrite"),
    path("proposals/<id>/reset/", reset, name="proposal-reset"),
    path("proposals/<id>/take-up/<key>/", take_up, name="proposal-take-up"),
    path("proposals/<id>/as/<home>/", move, name="proposal-move"),
    path("proposals/<id>/join/", join, name="proposal-join"),
    path("proposals/<id>/separate/<other>/", separate, name="proposal-separate"),
    path("proposals/<id>/add-to-skill/", add_to_skill, name="proposal-add-to-skill"),
    path("proposals/<id>/accept/", accept, name="proposal-accept"),
    path("proposals/<id>/defer/", defer, name="proposal-defer"),
    path("proposals/<id>/dismiss/", dismiss, name="proposal-dismiss"),
    path("proposals/<id>/download/", download, name="proposal-download"),
]
