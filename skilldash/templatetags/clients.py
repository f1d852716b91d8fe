"""Which agents the histories and the evidence are from."""

from collections.abc import Iterable

from django import template

from detection.clients import sessions_by_client
from ingest.clients import client_name
from ingest.config import load_config
from ingest.vocabulary import CLAUDE_CODE
from skilldash.histories import History, unannounced

register = template.Library()


@register.simple_tag
def evidence_by_agent(session_ids: Iterable[str]) -> dict[str, int]:
    """Empty where it is all Claude Code's."""
    counts = sessions_by_client(session_ids)
    return {client_name(id): count for id, count in counts.items()} if counts.keys() - {CLAUDE_CODE} else {}


@register.simple_tag
def new_histories() -> list[History]:
    return unannounced(load_config())
