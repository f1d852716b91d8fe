"""Which skills are used together."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from ingest.config import load_config
from skilldash.library.catalogue import load_items
from skilldash.library.together import together
from skilldash.web.requests import Request


@require_safe
def agents(request: Request) -> HttpResponse:
    config = load_config()
    view = together(load_items(), request.GET.get("project", ""), config)
    return render(request, "agents/agents.html", {"view": view, "config": config})


urlpatterns = [path("agents/", agents, name="agents")]
