from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from detection.candidates.promotion import promote_refusals
from detection.effect.results import LEVEL
from ingest import clock
from ingest.clients import CLIENTS, client_name
from ingest.config import load_config
from ingest.models import Project
from skilldash.projects import labels
from skilldash.usage import slash_command
from skilldash.usage.costs import costs_of
from skilldash.usage.effects import answers
from skilldash.usage.page import render_figures, with_projects
from skilldash.usage.price_form import PriceForms, rows_for, save_prices
from skilldash.usage.prices import load_prices, prices_path
from skilldash.usage.scope import clients_in_use
from skilldash.usage.themes import Trouble, current_themes
from skilldash.usage.trace import entries, setbacks_behind
from skilldash.usage.window import Window, choose_window
from skilldash.web import toasts
from skilldash.web.requests import Request

_YEARS = range(2000, 2200)
_REST = "rest"  # In place of a theme's id: the setbacks that are in none.
_PAGE_SIZE = 50


class Filters(forms.Form):
    project = forms.ModelChoiceField(
        Project.objects.filter(excluded=False),
        required=False,
        error_messages={"invalid_choice": "There is no such project."},
    )
    client = forms.ChoiceField(
        choices=[(id, id) for id in CLIENTS],
        required=False,
        error_messages={"invalid_choice": "There is no such agent."},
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

    def window(self, now: int) -> Window | None:
        self.full_clean()
        get = self.cleaned_data.get
        return choose_window(get("project"), get("since"), get("until"), now, get("client", ""))


@require_safe
def usage(request: Request) -> HttpResponse:
    filters, now = Filters(request.GET), clock.now()
    window, chosen = filters.window(now), filters.cleaned_data
    names = labels(Project.objects.filter(excluded=False, merged_into=None))
    context = {
        "filters": filters,
        "projects": sorted(names.items(), key=lambda item: item[1].lower()),
        "project": names.get(chosen["project"].id) if chosen.get("project") else "",
        "clients": {id: client_name(id) for id in (*clients_in_use(), chosen.get("client")) if id},
        "client": client_name(chosen.get("client", "")),
        "window": window,
        "figures": render_figures(window, now) if window else None,
    }
    return render(request, "usage/usage.html", context)


@require_safe
def costs_page(request: Request) -> HttpResponse:
    if not (window := Filters(request.GET).window(clock.now())):
        return redirect("usage")
    costs = costs_of(window.scope, current_themes(load_config().threshold, window.scope.version))
    page = Paginator(costs.themes, _PAGE_SIZE).get_page(request.GET.get("page"))
    themes = with_projects(page, labels(Project.objects.filter(merged_into=None)))
    return render(request, "usage/costs.html", {"window": window, "costs": costs, "page": page, "themes": themes})


@require_safe
def cost_page(request: Request, id: str) -> HttpResponse:
    if not (window := Filters(request.GET).window(clock.now())):
        return redirect("usage")
    themes = current_themes(load_config().threshold, window.scope.version)
    theme = next((each for each in themes if each.id == id), None)
    if not theme and id != _REST:
        raise Http404
    page = Paginator(setbacks_behind(window.scope, theme, themes), _PAGE_SIZE).get_page(request.GET.get("page"))
    costs = costs_of(window.scope, [theme] if theme else themes)
    context = {"window": window, "theme": theme, "page": page, "entries": entries(list(page))}
    return render(request, "usage/cost.html", context | {"cost": costs.total if theme else costs.rest})


@require_POST
def propose_for_refusals(request: Request, id: str) -> HttpResponse:
    window = choose_window(None, None, None, clock.now())
    themes = current_themes(load_config().threshold, window.scope.version) if window else []
    if not (theme := next((each for each in themes if each.id == id and each.trouble == Trouble.REFUSED), None)):
        raise Http404
    return redirect("proposal", promote_refusals(theme.title, [each.key for each in theme.setbacks], clock.now()).id)


@require_http_methods(["GET", "HEAD", "POST"])
def prices_page(request: Request) -> HttpResponse:
    prices = load_prices()
    rows = PriceForms(request.POST if request.method == "POST" else None, initial=rows_for(prices))
    if not prices.problem and rows.is_valid():
        chosen = {row.cleaned_data["model"]: row.price for row in rows}
        save_prices(prices, chosen, clock.local_date(clock.now()))
        messages.success(request, "Saved the prices.")
        return redirect("usage-prices")
    return render(request, "usage/prices.html", {"prices": prices, "rows": rows, "path": prices_path()})


@require_safe
def effects(request: Request) -> HttpResponse:
    return render(request, "usage/effects.html", {"answers": answers(), "level": LEVEL})


@require_http_methods(["GET", "HEAD", "POST"])
def command_page(request: Request) -> HttpResponse:
    if request.method == "POST":
        change = slash_command.install(clock.now(), shown=request.POST.get("shown", ""))
        toasts.confirm_change(request, "Added /observability to Claude Code.", change.id)
        return redirect("usage-command")
    plan = slash_command.plan_command()
    context = {"plan": plan, "write": plan.writes[0], "shown": slash_command.fingerprint(plan)}
    return render(request, "usage/command.html", context)


urlpatterns = [
    path("usage/", usage, name="usage"),
    path("usage/costs/", costs_page, name="usage-costs"),
    path("usage/costs/<id>/", cost_page, name="usage-cost"),
    path("usage/costs/<id>/proposal/", propose_for_refusals, name="usage-cost-proposal"),
    path("usage/prices/", prices_page, name="usage-prices"),
    path("usage/effects/", effects, name="effects"),
    path("usage/command/", command_page, name="usage-command"),
]
