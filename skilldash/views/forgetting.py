"""Forgetting from the dashboard: one page says what would go, and its form does it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_http_methods

from skilldash.forgetting import forget, outcome_of, select, survey
from skilldash.views.settings import to_section
from skilldash.web.requests import Request


@require_http_methods(["GET", "HEAD", "POST"])
def forget_page(request: Request) -> HttpResponse:
    selection = select(request.GET)
    if request.method != "POST":
        return render(request, "settings/forget.html", {"selection": selection, "found": survey(selection)})
    messages.success(request, outcome_of(forget(selection)))
    return to_section("forget")


urlpatterns = [path("settings/forget/", forget_page, name="forget")]
