"""The library's pages, and the changes made on them."""

from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from detection.agents_in_use import known_clients
from ingest import clock
from ingest.clients import client_name
from ingest.installed import Installed, ItemKind
from ingest.installed.in_use import in_order, named
from ingest.redaction import redact
from skilldash.failures import EXPECTED, explain
from skilldash.library import catalogue, editing, instructions, sharing, versions
from skilldash.library.browsing import Filters, browse, find_by_name
from skilldash.library.dependants import retiring_warning
from skilldash.library.detail import detail_of
from skilldash.models import Change
from skilldash.web.requests import Request
from skilldash.web.toasts import confirm_change
from skilldash.writer import retiring
from skilldash.writer.undoing import Blocked

PAGE_SIZE = 100


@require_safe
def library(request: Request) -> HttpResponse:
    filters = Filters(**{name: request.GET.get(name, "") for name in Filters.__annotations__})
    view = browse(catalogue.load_items(), filters)
    page = Paginator(view.entries, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"view": view, "page": page, "filters": filters, "retired": retiring.retired()}
    context["several_clients"] = len(known_clients()) > 1
    context["setups"] = instructions.setups(catalogue.load_instructions(), filters.project)
    return render(request, "library/library.html", context)


@require_safe
def find(request: Request) -> HttpResponse:
    name = request.GET.get("name", "")
    if item := find_by_name(catalogue.load_items(), name, request.GET.get("project", "")):
        return redirect("library-item", item.id)
    return redirect(f"{reverse('library')}?{urlencode({'q': name})}")


@require_safe
def item_page(request: Request, id: str) -> HttpResponse:
    items = catalogue.load_items()
    if not (item := _find(id, items) or _find(id)):
        return _already_retired(request, id)
    context: dict[str, object] = {"item": item, "several_clients": len(known_clients()) > 1}
    if item.kind == ItemKind.RULE:
        context |= {"detail": detail_of(item, [item], clock.now()), "row": instructions.row_of(item)}
        return render(request, "library/instructions.html", context)
    context |= {
        "sharers": _sharers(item, sharing.usual_sharers(item)) if context["several_clients"] else [],
        "detail": detail_of(item, items, clock.now()),
        "description": editing.description_to_edit(item),
        "retiring_warning": retiring_warning(item, items),
    }
    return render(request, "library/item.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: Request, id: str) -> HttpResponse:
    """A save that fails shows the editor again, so that nothing typed is lost."""
    item, form = _find(id), request.POST
    if not item or (item.read_only and "save" in form):
        return _unsaved(request, item, "text")
    text, problem = editing.from_form(form["text"], item.text) if "text" in form else item.text, ""
    if "save" in form:
        try:
            return _save(request, item, text)
        except EXPECTED as error:
            problem = explain(error)
    digest = item.digest if problem else form.get("digest", item.digest)
    context = {
        "item": item,
        "text": text,
        "digest": digest,
        "problem": problem,
        "findings": editing.flaws_of(item, text),
    }
    return render(request, "library/edit.html", context)


@require_POST
def describe(request: Request, id: str) -> HttpResponse:
    item, typed = _find(id), request.POST.get("description", "")
    if not item or item.read_only:
        return _unsaved(request, item, "description")
    try:
        return _save(request, item, editing.with_description(item, typed))
    except EXPECTED as error:
        context = {"item": item, "description": typed, "current": redact(editing.description_to_edit(item))}
        return render(request, "library/describe.html", {**context, "problem": explain(error)})


@require_safe
def compare(request: Request, id: str) -> HttpResponse:
    item = _load(id)
    known = versions.versions_of(item)
    older = versions.pick(known, request.GET.get("from", str(max(1, len(known) - 1))))
    context = {
        "item": item,
        "versions": known,
        "older": older,
        "newer": versions.pick(known, request.GET.get("to", str(len(known)))),
        "current": known[-1],
        "hand_edits": versions.hand_edits_after(known, older),
        "shown": versions.rollback_hash(known, older),
    }
    return render(request, "library/compare.html", context)


@require_POST
def roll_back(request: Request, id: str, number: int) -> HttpResponse:
    item = _load(id)
    try:
        versions.roll_back(item, str(number), shown=request.POST.get("shown", ""))
    except Blocked as error:
        messages.error(request, str(error))
        return redirect(f"{reverse('library-compare', args=[id])}?from={number}")
    if (change := editing.last_change(item)) and change.is_rollback:
        confirm_change(request, f"Rolled {item.name} back to version {number}.", change.id)
    else:
        messages.info(request, f"{item.name} already has the text of version {number}.")
    return redirect("library-item", id)


@require_POST
def reinstate(request: Request, id: str, number: int) -> HttpResponse:
    item = _load(id)
    return _save(request, item, versions.pick(versions.versions_of(item), str(number)).content.decode(errors="replace"))


@require_http_methods(["GET", "HEAD", "POST"])
def share(request: Request, id: str) -> HttpResponse:
    item, form = _load(id), request.POST if request.method == "POST" else request.GET
    clients = in_order(form.getlist("client")) if "client" in form else sharing.usual_sharers(item)
    if request.method == "POST":
        if clients and set(clients) <= set(item.clients):  # A second click.
            return redirect("library-item", id)
        try:
            change = sharing.share(item, clients, clock.now(), form.get("shown") or "nothing")
        except EXPECTED as error:
            messages.error(request, explain(error))
        else:
            text = f"Shared {item.name} with {named(clients)}. Restart any session that is open."
            confirm_change(request, text, change.id)
            return redirect("library-item", id)
    context = {"item": item, "plan": sharing.plan_sharing(item, clients), "sharers": _sharers(item, clients)}
    return render(request, "library/share.html", context)


@require_POST
def retire(request: Request, id: str) -> HttpResponse:
    items = catalogue.load_items()
    if not (item := _find(id, items)):
        return _already_retired(request, id)
    warning, change = retiring_warning(item, items), editing.retire(item, clock.now())
    confirm_change(request, f"Retired {item.name}. {warning}".strip(), change.id)
    return redirect("library")


@require_POST
def restore(request: Request, id: int) -> HttpResponse:
    retirement = get_object_or_404(Change, id=id, kind=Change.Kind.RETIRE)
    change = retiring.restore(retirement, clock.now())
    confirm_change(request, f"Restored {change.subject}.", change.id)
    return redirect("library")


def _sharers(item: Installed, ticked: list[str]) -> list[tuple[str, str, bool]]:
    return [(each, client_name(each), each in ticked) for each in sharing.without_it(item)]


def _find(id: str, items: list[Installed] | None = None) -> Installed | None:
    return next((item for item in items or catalogue.load_files() if item.id == id), None)


def _load(id: str) -> Installed:
    if item := _find(id):
        return item
    raise Http404


def _save(request: Request, item: Installed, text: str) -> HttpResponse:
    try:
        change = editing.save_text(item, text, request.POST.get("digest", ""), clock.now())
    except editing.Unchanged as nothing:
        messages.info(request, str(nothing))
    else:
        confirm_change(request, f"Saved {item.name}.", change.id)
    return redirect("library-item", item.id)


def _unsaved(request: Request, item: Installed | None, field: str) -> HttpResponse:
    """The file has gone or become read-only since the form was shown, and the user gets their text back."""
    if request.htmx or field not in request.POST:
        raise Http404
    context = {"item": item, "text": request.POST[field]}
    return render(request, "library/unsaved.html", context, status=409)


def _already_retired(request: Request, id: str) -> HttpResponse:
    """For a second click, or a link that was left behind."""
    if not (change := editing.retirement_named(id)):
        raise Http404
    confirm_change(request, f"{change.subject} is retired.", change.id)
    return redirect("library")


urlpatterns = [
    path("library/", library, name="library"),
    path("library/find/", find, name="library-find"),
    path("library/retired/<int:id>/restore/", restore, name="library-restore"),
    path("library/<id>/", item_page, name="library-item"),
    path("library/<id>/edit/", edit, name="library-edit"),
    path("library/<id>/description/", describe, name="library-describe"),
    path("library/<id>/compare/", compare, name="library-compare"),
    path("library/<id>/versions/<int:number>/roll-back/", roll_back, name="library-roll-back"),
    path("library/<id>/versions/<int:number>/reinstate/", reinstate, name="library-reinstate"),
    path("library/<id>/share/", share, name="library-share"),
    path("library/<id>/retire/", retire, name="library-retire"),
]
