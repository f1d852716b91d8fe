"""Installing and removing the hooks from the dashboard."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from ingest import clock
from skilldash import hooks
from skilldash.views.settings import to_section
from skilldash.web.requests import Request, go_back
from skilldash.writer.writing import FileChanged


@require_http_methods(["GET", "HEAD", "POST"])
def change_hooks(request: Request, install: bool) -> HttpResponse:
    plan = hooks.plan_hooks(install=install)
    if request.method != "POST":
        return render(request, "settings/hooks.html", {"plan": plan, "install": install, "hooks": hooks.hook_state()})
    if plan:
        if request.POST.get("shown") != plan.fingerprint:
            raise FileChanged(f"{plan.writes[0].path} has changed since it was shown, so nothing was written.")
        hooks.apply_hooks(plan, clock.now())
        messages.success(request, "Installed the hooks." if install else "Removed the hooks.")
    return to_section("hooks")


@require_POST
def decline(request: Request) -> HttpResponse:
    hooks.answer_offer()
    messages.info(request, "You can install the hooks later, under Settings.")
    return go_back(request)


urlpatterns = [
    path("settings/hooks/install/", change_hooks, {"install": True}, name="hooks-install"),
    path("settings/hooks/remove/", change_hooks, {"install": False}, name="hooks-remove"),
    path("settings/hooks/decline/", decline, name="hooks-decline"),
]
