from datetime import date
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_safe

from detection.effect.results import LEVEL
from ingest import clock
from ingest.models import Project
from skilldash.usage import slash_command
from skilldash.usage.effects import answers
from skilldash.usage.page import render_figures
from skilldash.usage.window import choose_window
from skilldash.web import toasts
from skilldash.web.requests import Request

_YEARS = range(2000, 2200)


class Filters(forms.Form):
    project = forms.ModelChoiceField(
        Project.objects.filter(excluded=False),
        required=False,
        error_messages={"invalid_choice": "There is no such project."},
    )
    since = forms.DateField(required=False, error_messages={"invalid": "“From” takes a date such as 2026-03-02."})
    until = forms.DateField(required=False, error_messages={"invalid": "“To” takes a date such as 2026-03-02."})

    def clean(self) -> dict[str, Any]:
        """A filter that is wrong is dropped, so that the page can still show something under the error."""
        chosen = self.cleaned_data
        for name in ("since", "until"):
            if chosen.get(name) and chosen[name].year not in _YEARS:
                self.add_error(name, f"The year {chosen[name].year} is out of range.")
        if (chosen.get("since") or date.min) > (chosen.get("until") or date.max):
            self.add_error("since", "“From” is later than “To”.")
        if project := chosen.get("project"):
            chosen["project"] = project.merged_into or project
        return chosen


@require_safe
def usage(request: Request) -> HttpResponse:
    filters, now = Filters(request.GET), clock.now()
    filters.full_clean()
    chosen = filters.cleaned_data
    window = choose_window(chosen.get("project"), chosen.get("since"), chosen.get("until"), now)
    context = {
        "filters": filters,
        "projects": Project.objects.filter(excluded=False, merged_into=None).order_by("name", "path"),
        "window": window,
        "figures": render_figures(window, now) if window else None,
    }
    return render(request, "usage/usage.html", context)


@require_safe
def effects(request: Request) -> HttpResponse:
    return render(request, "usage/effects.html", {"answers": answers(), "level": LEVEL})


@require_http_methods(["GET", "HEAD", "POST"])
def command_page(request: Request) -> HttpResponse:
    if request.method == "POST":
        change = slash_command.install(clock.now(), shown=request.POST.get("shown", ""))
        toasts.offer_undo(request, "Added /observability to Claude Code.", reverse("undo", args=[change.id]))
        return redirect("usage-command")
    plan = slash_command.plan_command()
    context = {"plan": plan, "write": plan.writes[0], "shown": slash_command.fingerprint(plan)}
    return render(request, "usage/command.html", context)


urlpatterns = [
    path("usage/", usage, name="usage"),
    path("usage/effects/", effects, name="effects"),
    path("usage/command/", command_page, name="usage-command"),
]
