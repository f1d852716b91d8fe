"""The parts of the frame around every page."""

from functools import cache
from typing import Any, NamedTuple

from django import template
from django.conf import settings
from django.http import HttpRequest

from detection.models import Proposal
from skilldash.demo.launching import is_demo
from skilldash.review.inbox import pending_by_kind
from skilldash.serving.freshness import data_version
from skilldash.serving.watching import watcher

register = template.Library()
register.simple_tag(is_demo)


class Section(NamedTuple):
    label: str
    path: str
    inner_paths: tuple[str, ...] = ()

    def holds(self, path: str) -> bool:
        return path == self.path or path.startswith(self.inner_paths or self.path)


SECTIONS = (
    Section("Inbox", "/", ("/proposals/",)),
    Section("Patterns", "/patterns/"),
    Section("Library", "/library/"),
    Section("Agents", "/agents/"),
    Section("Usage", "/usage/"),
    Section("Sessions", "/sessions/"),
    Section("History", "/history/"),
    Section("Settings", "/settings/"),
)


@register.inclusion_tag("_navigation.html")
def navigation(request: HttpRequest) -> dict[str, Any]:
    pending = pending_by_kind()
    counts = {
        "Inbox": sum(pending.values()),
        "Library": pending.get(Proposal.Kind.REFINEMENT, 0) + pending.get(Proposal.Kind.REPAIR, 0),
        "Agents": pending.get(Proposal.Kind.AGENT),
    }
    return {"links": [(each, each.holds(request.path), counts.get(each.label)) for each in SECTIONS]}


@register.simple_tag
def freshness() -> dict[str, Any]:
    return {"watcher": watcher, "version": data_version()}


@register.simple_tag
def stylesheets() -> list[str]:
    """Every page links them all, since htmx swaps a page's body and keeps its head."""
    return _stylesheets()


@cache
def _stylesheets() -> list[str]:
    shared = ["base.css", "layout.css", "components.css"]
    subjects = sorted(file.name for file in (settings.ASSETS / "static/css").glob("*.css") if file.name not in shared)
    return [f"css/{name}" for name in shared + subjects]
