"""The inbox, and decisions on several proposals at once."""

import re
from collections.abc import Sequence
from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from detection.models import Proposal
from ingest import clock
from ingest.config import load_config
from ingest.models import Session
from ingest.sources import history_folders
from skilldash.asking.offers import offers
from skilldash.candidates.held import themes
from skilldash.review import decisions
from skilldash.review.deferrals import defer_again
from skilldash.review.inbox import counts_by_state, filters_in, matching, projects_with_proposals
from skilldash.web.requests import Request, go_back
from skilldash.web.toasts import offer_undo
from skilldash.writer.retiring import retired_proposals

PAGE_SIZE = 25
_OFFERS = 3


@require_safe
def inbox(request: Request) -> HttpResponse:
    query, config = request.GET, load_config()
    filters = filters_in(query)
    state = filters.state
    context = {
        "filters": filters,
        "page": Paginator(matching(filters), PAGE_SIZE).get_page(query.get("page")),
        "counts": counts_by_state(filters),
        "projects": projects_with_proposals(),
        "sessions": Session.objects.listed().count(),
        "folders": history_folders(config),
        "config": config,
    }
    if state == Proposal.State.PENDING and filters.kind in ("", Proposal.Kind.CANDIDATE):
        context["themes"] = found = themes(filters.project, filters.q)
        context["held"] = sum(theme.total for theme in found)
    if state == Proposal.State.ACCEPTED:
        context["retired"] = retired_proposals()
    if config.ask_enabled and state == Proposal.State.PENDING:
        context["offers"], context["askable"] = offers(_OFFERS, filters.project)
    return render(request, "inbox/inbox.html", context)


@require_POST
def defer(request: Request) -> HttpResponse:
    defer_with_undo(request, _selected(request))
    return go_back(request)


def defer_with_undo(request: Request, ids: list[str]) -> None:
    ids = _still_possible(request, ids, decisions.to_defer(ids), Proposal.State.DEFERRED)
    if decisions.defer(ids, clock.now()):
        offer_restore(request, "Deferred", ids)


@require_POST
def dismiss(request: Request) -> HttpResponse:
    ids, ticked = _selected(request), request.POST.getlist("id")
    # The field belongs to the ticked rows, and is sent with any row's own button.
    reason = request.POST.get("reason", "") if ids == ticked or "listed" not in request.POST else ""
    dismiss_with_undo(request, ids, reason)
    return go_back(request)


def dismiss_with_undo(request: Request, ids: list[str], reason: str) -> None:
    """Undoing it returns each to where it was."""
    ids = _still_possible(request, ids, decisions.to_dismiss(ids), Proposal.State.DISMISSED)
    deferred = Proposal.objects.filter(id__in=ids, state=Proposal.State.DEFERRED)
    untils = [f"{until}:{id}" for until, id in deferred.values_list("deferred_until", "id")]
    if decisions.dismiss(ids, clock.now(), reason):
        offer_restore(request, "Dismissed", ids, untils)


@require_POST
def restore(request: Request) -> HttpResponse:
    ids, untils = _selected(request), re.findall(r"(?m)^(\d{1,15}):(.+)", "\n".join(request.GET.getlist("until")))
    named = _named([each.id for each in decisions.to_restore(ids)])
    deferred = sum(defer_again(id, int(until), clock.now()) for until, id in untils)
    pending = decisions.restore(set(ids) - {id for _, id in untils})
    if pending or deferred:
        place = "where they were" if pending and deferred else "the inbox" if pending else "Deferred"
        messages.success(request, f"Returned {named} to {place}.")
    response = go_back(request)
    # Deciding on a proposal's page moves on to the next, so undoing that moves back.
    if len(ids) == 1 and "/proposals/" in response.url:
        return redirect(reverse("proposal", args=ids) + filters_in(QueryDict(urlsplit(response.url).query)).suffix)
    return response


def offer_restore(request: Request, verb: str, ids: list[str], untils: Sequence[str] = ()) -> None:
    query = urlencode({"id": ids, "until": untils}, doseq=True)
    offer_undo(request, f"{verb} {_named(ids)}.", f"{reverse('inbox-restore')}?{query}")


def _selected(request: Request) -> list[str]:
    """A row's own button names it in the address, whatever else is ticked."""
    ids = request.GET.getlist("id") or request.POST.getlist("id")
    if not ids:
        messages.warning(request, "Tick at least one proposal first.")
    return ids


def _still_possible(request: Request, ids: list[str], possible: QuerySet[Proposal], wanted: str) -> list[str]:
    """A page can be out of date. A second click, which finds them as it wants them, is told nothing."""
    found = set(possible.values_list("id", flat=True))
    if others := [each.id for each in Proposal.objects.filter(id__in=set(ids) - found).exclude(state=wanted)]:
        messages.warning(request, f"Left {_named(others)} alone: decided or joined to another since this page opened.")
    return [id for id in ids if id in found]


def _named(ids: list[str]) -> str:
    names = list(Proposal.objects.filter(id__in=ids).values_list("name", flat=True))
    return names[0] if len(names) == 1 else f"{len(names)} proposals"


urlpatterns = [
    path("", inbox, name="inbox"),
    path("inbox/defer/", defer, name="inbox-defer"),
    path("inbox/dismiss/", dismiss, name="inbox-dismiss"),
    path("inbox/restore/", restore, name="inbox-restore"),
]
