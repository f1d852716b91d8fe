"""Ask Claude and Rewrite with Claude: the preview, the call in progress, and what came of it."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from detection.asking.brief import Brief, write_brief
from detection.asking.rewriting import write_rewrite_brief
from detection.models import Ask, Proposal
from ingest import clock
from ingest.config import load_config
from ingest.errors import UserError
from ingest.models import Project
from skilldash.asking import previews, rewrites, runs
from skilldash.asking.client import PROMPT, find_client
from skilldash.asking.offers import offers
from skilldash.asking.printing import kept_by
from skilldash.demo.launching import is_demo
from skilldash.web.requests import Request

_CHANGED = "The text has changed since it was shown, so nothing was sent. Look at it again."


@require_safe
def projects_page(request: Request) -> HttpResponse:
    runs.asking_config()
    return render(request, "asking/projects.html", {"offers": offers()[0]})


@require_safe
def preview(request: Request, id: int) -> HttpResponse:
    project = get_object_or_404(Project, id=id)
    brief = previews.remember(f"project {id}", write_brief(project, runs.asking_config()))
    return render(request, "asking/preview.html", {"project": project, **_terms(brief)})


@require_POST
def send(request: Request, id: int) -> HttpResponse:
    project = get_object_or_404(Project, id=id)
    brief = _as_shown(request, f"project {id}", lambda: write_brief(project, runs.asking_config()))
    return _start(request, runs.proposals_job(project, brief) if brief else None, redirect("ask-preview", id))


@require_safe
def rewrite_preview(request: Request, id: str) -> HttpResponse:
    proposal = get_object_or_404(Proposal, id=id)
    brief = previews.remember(_subject(proposal), _rewrite_brief(proposal))
    context = {"proposal": proposal, "longest": rewrites.MAX_INSTRUCTION, **_terms(brief)}
    return render(request, "asking/rewrite.html", context)


@require_POST
def send_rewrite(request: Request, id: str) -> HttpResponse:
    proposal = get_object_or_404(Proposal, id=id)
    brief = _as_shown(request, _subject(proposal), lambda: _rewrite_brief(proposal))
    job = rewrites.rewrite_job(proposal, brief, request.POST.get("instruction", "")) if brief else None
    return _start(request, job, redirect("rewrite-preview", id))


@require_safe
def ask_page(request: Request, id: int) -> HttpResponse:
    runs.settle_abandoned()
    ask = get_object_or_404(Ask.objects.select_related("project", "proposal"), id=id)
    limit = load_config().ask_timeout_seconds * 1000
    context = {"ask": ask, "elapsed": clock.now() - ask.started_at, "limit": limit, "demo": is_demo()}
    if "progress" in request.GET:
        running = ask.state == Ask.State.RUNNING
        return render(request, "asking/_progress.html", context) if running else HttpResponseClientRefresh()
    before, after = ask.outcome.get("before", {}), ask.outcome.get("after", {})
    changes = [(before[key], text) for key, text in after.items() if text != before[key]]
    return render(request, "asking/ask.html", context | {"kept": kept_by(ask), "changes": changes})


@require_POST
def cancel(request: Request, id: int) -> HttpResponse:
    runs.cancel(id)
    return redirect("ask", id)


@require_POST
def decide_rewrite(request: Request, id: int) -> HttpResponse:
    ask = get_object_or_404(Ask, id=id)
    proposal = get_object_or_404(Proposal, id=ask.proposal_id)
    if "use" in request.POST:
        rewrites.use_rewrite(ask, proposal)
        messages.success(request, "Claude's wording is in the editor. Nothing is written until you accept.")
    else:
        rewrites.drop_rewrite(ask)
    return redirect("proposal", proposal.id)


@require_POST
def bring_back(request: Request, id: str) -> HttpResponse:
    """A candidate that a proposal of Claude's stands in for."""
    Proposal.objects.filter(id=id).update(replaced_by=None)
    return redirect("proposal", id)


def _subject(proposal: Proposal) -> str:
    return f"proposal {proposal.id} {rewrites.texts_of(proposal)}"


def _rewrite_brief(proposal: Proposal) -> Brief:
    return write_rewrite_brief(proposal, rewrites.texts_of(proposal), runs.asking_config())


def _as_shown(request: Request, subject: str, write: Callable[[], Brief]) -> Brief | None:
    digest = request.POST.get("digest", "")
    brief = previews.recall(subject, digest) or write()
    return brief if brief.digest == digest else None


def _start(request: Request, job: runs.Job | None, back: HttpResponse) -> HttpResponse:
    try:
        if job is None:
            raise UserError(_CHANGED)
        return redirect("ask", runs.start(job).id)
    except UserError as error:
        messages.error(request, str(error))
        return back


def _terms(brief: Brief) -> dict[str, Any]:
    context = {"brief": brief, "prompt": PROMPT, "config": runs.asking_config(), "demo": is_demo()}
    try:
        return context if is_demo() else context | {"client": find_client()}
    except UserError as error:
        return context | {"no_client": str(error)}


urlpatterns = [
    path("ask/", projects_page, name="ask-projects"),
    path("ask/projects/<int:id>/", preview, name="ask-preview"),
    path("ask/projects/<int:id>/send/", send, name="ask-send"),
    path("ask/<int:id>/", ask_page, name="ask"),
    path("ask/<int:id>/cancel/", cancel, name="ask-cancel"),
    path("ask/<int:id>/wording/", decide_rewrite, name="rewrite-decide"),
    path("proposals/<id>/rewrite/", rewrite_preview, name="rewrite-preview"),
    path("proposals/<id>/rewrite/send/", send_rewrite, name="rewrite-send"),
    path("proposals/<id>/bring-back/", bring_back, name="proposal-bring-back"),
]
