from typing import Any

from django import template

from ingest.models import Project
from skilldash.projects import namesake_labels

register = template.Library()


@register.simple_tag(takes_context=True)
def project_label(context: template.Context, project: Project | None, default: str = "") -> str:
    """Its name, told apart from any namesake. One query serves the whole page."""
    if not project:
        return default
    page: dict[Any, Any] = context.render_context.dicts[0]
    if "namesakes" not in page:
        page["namesakes"] = namesake_labels()
    return str(page["namesakes"].get(project.id, project.name))
