"""A project's page under Settings."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe

from ingest import clock, projects
from ingest.config import load_config
from ingest.lock import ingest_lock
from ingest.models import Project
from skilldash import preferences
from skilldash.review.joining import separate_across_projects
from skilldash.updating import update
from skilldash.web.requests import Request
from skilldash.writer.journal import writer_lock


@require_safe
def project_page(request: Request, id: int) -> HttpResponse:
    if target := get_object_or_404(Project, id=id).merged_into_id:
        return redirect("project", target)
    listed = preferences.projects_with_sessions()
    project = get_object_or_404(listed, id=id)
    context = {
        "project": project,
        "others": [each for each in listed if each != project],
        "merged": project.merged.order_by("path"),
        "excluding": preferences.excluding(project, load_config()),
    }
    return render(request, "settings/project.html", context)


@require_POST
def rename(request: Request, id: int) -> HttpResponse:
    projects.rename_project(get_object_or_404(Project, id=id), request.POST.get("name", ""))
    messages.success(request, "Renamed the project.")
    return redirect("project", id)


@require_POST
def merge(request: Request, id: int) -> HttpResponse:
    project, chosen = get_object_or_404(Project, id=id), request.POST.get("into", "")
    into = get_object_or_404(Project, id=chosen if chosen.isdecimal() else 0)
    with ingest_lock():
        projects.merge_projects(project, into=into)
        update()
    messages.success(request, f"Merged {project.name} into {into.name}.")
    return redirect("project", into.id)


@require_POST
def separate(request: Request, id: int) -> HttpResponse:
    project = get_object_or_404(Project, id=id)
    with ingest_lock():
        projects.separate_project(project)
        update()
    with writer_lock():
        separate_across_projects(clock.now())
    messages.success(request, f"{project.name} is a project of its own again.")
    return redirect("project", id)


urlpatterns = [
    path("settings/projects/<int:id>/", project_page, name="project"),
    path("settings/projects/<int:id>/rename/", rename, name="project-rename"),
    path("settings/projects/<int:id>/merge/", merge, name="project-merge"),
    path("settings/projects/<int:id>/separate/", separate, name="project-separate"),
]
