"""The inbox, and decisions on several proposals at once."""

from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from detection.models import Proposal
from ingest import clock
from ingest.config import load_config
from ingest.folders import config_folder
from ingest.models import Session
from skilldash.asking.offers import offers
from skilldash.candidates.held import themes
from skilldash.review import decisions
from skilldash.review.inbox import Filters, counts_by_state, matching, projects_with_proposals
from skilldash.web.requests import Request, go_back
from skilldash.web.toasts import offer_undo

PAGE_SIZE = 25
_OFFERS = 3


@require_safe
def inbox(request: Request) -> HttpResponse:
    query, config = request.GET, load_config()
    state = query["state"] if query.get("state") in Proposal.State.values else Proposal.State.PENDING
    filters = Filters(state, query.get("kind", ""), query.get("project", ""), query.get("q", "").strip()[:200])
    context = {
        "filters": filters,
        "page": Paginator(matching(filters), PAGE_SIZE).get_page(query.get("page")),
        "counts": counts_by_state(filters),
        "projects": projects_with_proposals(),
        "sessions": Session.objects.listed().count(),
        "folders": [config_folder() / "projects", *config.sources],
        "config": config,
    }
    if state == Proposal.State.PENDING and filters.kind in ("", Proposal.Kind.CANDIDATE):
        context["themes"] = found = themes(filters.project, filters.q)
        context["held"] = sum(theme.total for theme in found)
    if config.ask_enabled and state == Proposal.State.PENDING:
        context["offers"], context["askable"] = offers(_OFFERS, filters.project)
    return render(request, "inbox/inbox.html", context)


@require_POST
def defer(request: Request) -> HttpResponse:
    if decisions.defer(ids := _selected(request), clock.now()):
        offer_restore(request, "Deferred", ids)
    return go_back(request)


@require_POST
def dismiss(request: Request) -> HttpResponse:
    if decisions.dismiss(ids := _selected(request), clock.now(), request.POST.get("reason", "")):
        offer_restore(request, "Dismissed", ids)
    return go_back(request)


@require_POST
def restore(request: Request) -> HttpResponse:
    if decisions.restore(ids := _selected(request)):
        messages.success(request, f"Returned {_named(ids)} to the inbox.")
    response = go_back(request)
    # Deciding on a proposal's page moves on to the next, so undoing that moves back.
    return redirect("proposal", ids[0]) if len(ids) == 1 and "/proposals/" in response.url else response


def offer_restore(request: Request, verb: str, ids: list[str]) -> None:
    offer_undo(request, f"{verb} {_named(ids)}.", f"{reverse('inbox-restore')}?{urlencode({'id': ids}, doseq=True)}")


def _selected(request: Request) -> list[str]:
    """A row's own button names it in the address, whatever else is ticked."""
    ids = request.GET.getlist("id") or request.POST.getlist("id")
    if not ids:
        messages.warning(request, "Tick at least one proposal first.")
    return ids


def _named(ids: list[str]) -> str:
    names = list(Proposal.objects.filter(id__in=ids).values_list("name", flat=True))
    return names[0] if len(names) == 1 else f"{len(names)} proposals"


urlpatterns = [
    path("", inbox, name="inbox"),
    path("inbox/defer/", defer, name="inbox-defer"),
    path("inbox/dismiss/", dismiss, name="inbox-dismiss"),
    path("inbox/restore/", restore, name="inbox-restore"),
]
