"""Accepting several rules at once."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from detection.agents_in_use import written_for
from ingest import clock
from ingest.installed.in_use import named
from skilldash.failures import EXPECTED, explain
from skilldash.models import Change
from skilldash.review.batches import accept_batch, batch_of
from skilldash.review.inbox import filters_in
from skilldash.usage.wording import counted
from skilldash.web.requests import Request, go_back
from skilldash.web.toasts import offer_undo
from skilldash.writer.undoing import find_change, obstacle, undo


@require_POST
def gather(request: Request) -> HttpResponse:
    """The ticked rows become an address, which can be reloaded."""
    ids = urlencode({"id": request.POST.getlist("id")}, doseq=True)
    return redirect(f"{reverse('batch')}?{ids}&{filters_in(request.GET).query}".rstrip("&"))


@require_safe
def batch_page(request: Request) -> HttpResponse:
    context = {"batch": batch_of(request.GET.getlist("id"), clock.now()), "filters": filters_in(request.GET)}
    return render(request, "inbox/batch.html", context)


@require_POST
def accept(request: Request) -> HttpResponse:
    try:
        changes = accept_batch(request.GET.getlist("id"), request.POST.get("shown", ""), clock.now())
    except EXPECTED as error:
        messages.error(request, explain(error))
        return redirect(f"{reverse('batch')}?{request.GET.urlencode()}")
    if changes:
        numbers = urlencode({"change": [each.id for each in changes]}, doseq=True)
        clients = named(client for each in changes if each.proposal for client in written_for(each.proposal))
        text = f"Accepted {counted(len(changes), 'rule')}. Restart any {clients} session that is open."
        offer_undo(request, text, f"{reverse('batch-undo')}?{numbers}")
    return redirect(filters_in(request.GET).url)


@require_POST
def undo_all(request: Request) -> HttpResponse:
    """All of them or none."""
    changes = [find_change(number) for number in request.GET.getlist("change")]
    if refusal := next(filter(None, (obstacle(each) for each in changes if each.state == Change.State.WRITTEN)), None):
        messages.error(request, f"{refusal} Here you can undo the rules one by one.")
        return redirect("history")
    if undone := sum(undo(change) for change in reversed(changes)):
        messages.success(request, f"Took back {counted(undone, 'rule')}.")
    return go_back(request)


urlpatterns = [
    path("inbox/rules/", batch_page, name="batch"),
    path("inbox/rules/gather/", gather, name="batch-gather"),
    path("inbox/rules/accept/", accept, name="batch-accept"),
    path("inbox/rules/undo/", undo_all, name="batch-undo"),
]
