"""Changing an installed guard."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_POST

from ingest import clock
from ingest.errors import UserError
from ingest.guards.guard import MODES
from ingest.guards.installed import InstalledGuard
from skilldash.failures import EXPECTED, explain
from skilldash.guards.catalogue import installed_guards
from skilldash.guards.plans import plan_mending, plan_mode, plan_removal
from skilldash.web.requests import Request, go_back
from skilldash.web.toasts import confirm_change
from skilldash.writer.journal import writer_lock
from skilldash.writer.plans import Plan
from skilldash.writer.writing import FileChanged, write

_EDITS = {"mend": (plan_mending, "Wrote the entry of"), "remove": (plan_removal, "Removed")}


@require_POST
def set_mode(request: Request, id: str, mode: str) -> HttpResponse:
    if not (wanted := next((each for each in MODES if each == mode), None)):
        raise Http404
    try:
        with writer_lock():
            if plan := plan_mode(installed := _load(id), wanted):
                does = "stops its command" if wanted == "stop" else "only reminds the agent"
                _write(request, plan, f"{installed.name} now {does}.")
    except EXPECTED as error:
        messages.error(request, explain(error))
    return go_back(request)


@require_http_methods(["GET", "HEAD", "POST"])
def edit_entry(request: Request, id: str, action: str) -> HttpResponse:
    """Shows the diff, and writes it when asked again. A second click finds nothing left to do."""
    planner, done = _EDITS[action]
    try:
        installed = _load(id)
        plan = planner(installed)
        if plan.writes[0].before != plan.writes[0].after:
            if request.method != "POST":
                return render(request, "guards/edit.html", {"installed": installed, "plan": plan, "action": action})
            if request.POST.get("file_hash") != plan.file_hash:
                raise FileChanged(f"{plan.writes[0].path} has changed since it was shown, so nothing was written.")
            _write(request, plan, f"{done} {installed.name}.")
    except EXPECTED as error:
        messages.error(request, explain(error))
    return redirect(f"{reverse('library')}#guards")


def _load(id: str) -> InstalledGuard:
    if not (installed := next((each for each in installed_guards() if each.id == id), None)):
        raise UserError("That guard is no longer installed.")
    return installed


def _write(request: Request, plan: Plan, outcome: str) -> None:
    confirm_change(request, outcome, write(plan, clock.now()).id)


urlpatterns = [
    path("library/guards/<id>/mode/<mode>/", set_mode, name="guard-mode"),
    path("library/guards/<id>/mend/", edit_entry, {"action": "mend"}, name="guard-mend"),
    path("library/guards/<id>/remove/", edit_entry, {"action": "remove"}, name="guard-remove"),
]
