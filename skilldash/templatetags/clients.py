"""Which agents the histories and the evidence are from."""

from collections.abc import Iterable

from django import template

from detection.clients import sessions_by_agent
from ingest.config import load_config
from skilldash.histories import History, unannounced

register = template.Library()


@register.simple_tag
def evidence_by_agent(session_ids: Iterable[str]) -> dict[str, int]:
    return sessions_by_agent(session_ids)


@register.simple_tag
def new_histories() -> list[History]:
    return unannounced(load_config())
