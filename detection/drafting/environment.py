"""Jinja2, set up for the Markdown files in templates/drafts."""

from functools import cache

from django.conf import settings
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from detection.safety import code_block, code_span, quotation
from detection.usefulness import counted


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values).strip() + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(settings.ASSETS / "templates" / "drafts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(code=code_span, code_block=code_block, quotation=quotation, counted=counted)
    return environment
