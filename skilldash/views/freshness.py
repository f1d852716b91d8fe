"""What an open page asks every two seconds."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from skilldash.web.requests import Request


@require_safe
def freshness(request: Request) -> HttpResponse:
    return render(request, "freshness/answer.html")


urlpatterns = [path("freshness/", freshness, name="freshness")]
