"""The journal's pages."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from skilldash.models import Change
from skilldash.web.requests import Request, go_back
from skilldash.writer import undoing
from skilldash.writer.titles import titled

PAGE_SIZE = 10


@require_safe
def history(request: Request) -> HttpResponse:
    changes = Change.objects.listed().select_related("proposal").prefetch_related("parts")
    page = Paginator(changes, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "history/history.html", {"page": page, "changes": titled(page)})


@require_safe
def change_page(request: Request, id: int) -> HttpResponse:
    change = get_object_or_404(Change.objects.listed(), id=id)
    [(_, title)] = titled([change])
    obstacle = undoing.obstacle(change) if change.state == Change.State.WRITTEN else None
    return render(request, "history/change.html", {"change": change, "title": title, "obstacle": obstacle})


@require_POST
def undo(request: Request, id: int) -> HttpResponse:
    change = get_object_or_404(Change.objects.listed(), id=id)
    moved_to = request.POST.get("moved_to", "").replace("\0", "").strip()
    try:
        if undoing.undo(change, anyway="anyway" in request.POST, moved_to=moved_to):
            messages.success(request, undoing.describe_undone(change))
    except undoing.Blocked as error:
        messages.error(request, str(error))
        return redirect("change", id)
    # A page that showed the file has nothing to show once it is gone.
    response = go_back(request)
    gone = change.before is None and change.kind not in (Change.Kind.RETIRE, Change.Kind.SHARE)
    return redirect("history") if gone and "/library/" in response.url else response


urlpatterns = [
    path("history/", history, name="history"),
    path("history/<int:id>/", change_page, name="change"),
    path("history/<int:id>/undo/", undo, name="undo"),
]
