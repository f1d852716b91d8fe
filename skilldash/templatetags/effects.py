from pathlib import Path
from typing import Any

from django import template

from detection.effect.results import LEVEL
from detection.models import Proposal
from ingest.models import Turn
from skilldash.usage.effects import answers

register = template.Library()

_SUMMARY_ROWS = 4


@register.inclusion_tag("usage/_effects.html")
def effects_of(subject: Proposal | Path | str) -> dict[str, Any]:
    """Of one proposal, or of all those that wrote one file."""
    found = answers(proposal=subject) if isinstance(subject, Proposal) else answers(path=str(subject))
    return {"answers": found, "level": LEVEL}


@register.inclusion_tag("usage/_effect_summary.html")
def effect_summary() -> dict[str, Any]:
    found = answers()
    return {"answers": found[:_SUMMARY_ROWS], "count": len(found)}


@register.simple_tag
def dated_turns(uuids: list[str]) -> list[tuple[str, int]]:
    return list(Turn.objects.filter(uuid__in=uuids).order_by("-at").values_list("uuid", "at"))
