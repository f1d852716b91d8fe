from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from detection.models import Proposal
from skilldash.web.requests import Request


@require_safe
def inbox(request: Request) -> HttpResponse:
    return render(request, "inbox/inbox.html", {"page": Proposal.objects.filter(state=Proposal.State.PENDING)})


urlpatterns = [path("", inbox, name="inbox")]
